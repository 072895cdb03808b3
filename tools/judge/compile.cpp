#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include <membook/host/files.hpp>
#include <membook/host/process.hpp>
#include <membook/host/status.hpp>
#include <tools/judge/compile.hpp>
#include <tools/support/compiler_log.hpp>
#include <tools/support/nvcc.hpp>
#include <tools/support/source_text.hpp>

namespace membook::check {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::minutes time_limit{5};

/// Copies `file` into the build folder as plain text. nvcc hands names to a shell, so the copy's
/// has nothing that a shell would act on. Its path is the same each time, for ccache's sake.
fs::path clean_copy(const fs::path& file) {
  std::string name = file.stem();
  const auto unusual = [](unsigned char c) { return std::isalnum(c) == 0 && c != '-' && c != ' '; };
  std::ranges::replace_if(name, unusual, '_');
  const fs::path copy = fs::path(MEMBOOK_BINARY_DIR) / "answers" /
                        fmt::format("{:016x}", hash_value(file)) / (name + ".cu");
  const std::string text = read_source(file);
  if (!exists(copy) || read_file(copy) != text) write_file(copy, text);
  return copy;
}

std::string object_of(const Build& build) { return build.library.string() + ".o"; }

std::vector<std::string> nvcc_arguments(const fs::path& source, const fs::path& include,
                                        const Build& build) {
  std::vector<std::string> argv = nvcc_flags(build.architecture, build.debug);
  argv.insert(argv.begin(), {MEMBOOK_CCACHE, MEMBOOK_NVCC, MEMBOOK_HOST_COMPILER_FLAG});
  argv.insert(
      argv.end(),
      {"-w", "-Xcompiler=-fPIC", std::string("-I") + MEMBOOK_BINARY_DIR + "/include",
       include.empty() ? "" : "-I" + include.string(), "-c", source, "-o", object_of(build)});
  std::erase(argv, "");
  return argv;
}

std::string without(std::string text, const std::string& part) {
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part)) {
    text.erase(at, part.size());
  }
  return text;
}

std::string first_failure(const std::vector<Command>& commands, const fs::path& source) {
  for (const ProcessResult& result : run_processes(commands)) {
    if (result.ok()) continue;
    if (result.out.empty() || result.exit_code < 0) {
      throw ExitError(ExitStatus::usage, "The compiler " + result.ending() + ".");
    }
    return first_compiler_error(without(result.out, source.parent_path().string() + "/")) + "\n";
  }
  return "";
}

}  // namespace

std::string compile(const fs::path& file, const fs::path& include,
                    const std::vector<Build>& builds) {
  const fs::path original = absolute(file);
  const fs::path source = clean_copy(original);
  std::vector<Command> compilations;
  std::vector<Command> links;
  for (const Build& build : builds) {
    compilations.push_back({.argv = nvcc_arguments(source, include, build),
                            // With a base, ccache would rewrite the paths in messages.
                            .environment = {{"CCACHE_BASEDIR", ""}},
                            .directory = original.parent_path(),
                            .streams = Streams::merge,
                            .timeout = time_limit});
    // -Bsymbolic: the answer's own functions win over any of the same name in the runner.
    links.push_back(
        {.argv = {MEMBOOK_CXX, "-shared", "-Wl,-Bsymbolic", object_of(build), "-o", build.library},
         .streams = Streams::merge});
    if (!build.libraries) continue;
    links.back().argv.insert(links.back().argv.end(),
                             {"-L", MEMBOOK_CUDA_LIBRARIES, "-Xlinker", "-rpath", "-Xlinker",
                              MEMBOOK_CUDA_LIBRARIES, "-Wl,--as-needed", "-lcublas", "-lcusparse"});
  }
  const std::string error = first_failure(compilations, source);
  return error.empty() ? first_failure(links, source) : error;
}

bool mentions_managed_memory(const fs::path& library) {
  const std::string contents = read_file(library);
  return contents.find("cudaMallocManaged") != std::string::npos ||
         contents.find("__cudaRegisterManagedVar") != std::string::npos;
}

}  // namespace membook::check
