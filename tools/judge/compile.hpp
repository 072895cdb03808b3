/// @file
/// Turning an answer's source into libraries that the runner can load.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace membook::check {

/// One way to compile an answer.
struct Build {
  std::filesystem::path library;  ///< What to write.
  int architecture = 0;           ///< 90 for sm_90.
  bool debug = false;             ///< With -G, so that the optimiser removes nothing.
  bool libraries = false;  ///< With cuBLAS and cuSPARSE, which only the book's peers may use.
};

/// Makes all `builds` of `file` at once. `include` is searched for headers, unless it is empty.
/// Returns the compiler's first message if that fails, else "".
std::string compile(const std::filesystem::path& file, const std::filesystem::path& include,
                    const std::vector<Build>& builds);

/// Whether a library could allocate managed memory, if only on a path that the simulator missed.
bool mentions_managed_memory(const std::filesystem::path& library);

}  // namespace membook::check
