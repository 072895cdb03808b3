#include <gmock/gmock.h>

#include <membook/host/files.hpp>
#include <membook/host/process.hpp>

namespace membook::check {
namespace {

TEST(Timer, KeepsManagedMemoryOffTheGpuUnderTheSwitch) {
  const TemporaryFolder folder;
  // No input takes this path, so the simulator sees no managed memory.
  write_file(folder.path() / "answer.cu",
             read_file(MEMBOOK_ROOT "/solutions/01-gpu-basics/grid-stride.cu") +
                 "void never_called(void** p) { cudaMallocManaged(p, 4); }\n");
  const ProcessResult timer =
      run_process({.argv = {MEMBOOK_TIMER, "--answer", folder.path() / "answer.cu", MEMBOOK_ROOT,
                            MEMBOOK_BINARY_DIR, folder.path(), "grid-stride"},
                   .environment = {{"LD_LIBRARY_PATH", MEMBOOK_FAKE_DRIVER_DIR},
                                   {"MEMBOOK_DEVICE", "gpu"},
                                   {"MEMBOOK_SKIP", "managed"}}});
  ASSERT_TRUE(timer.ok()) << timer.err;
  EXPECT_THAT(read_file(folder.path() / "grid-stride.json"),
              testing::ContainsRegex("yours[^\n]*skipped: It could allocate managed memory"));
}

}  // namespace
}  // namespace membook::check
