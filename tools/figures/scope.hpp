/// @file
/// What a marker can refer to: the checkout, its page, and a chapter's results on one GPU.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <membook/model/manifest.hpp>
#include <membook/results/results.hpp>
#include <tools/figures/marker.hpp>

namespace membook::figures {

/// How much a pass over the pages may do.
enum class Mode : std::uint8_t {
  check,    ///< Report what is out of date. Nothing is written or run.
  verify,   ///< The same, but run each transcript, and report one that now prints otherwise.
  refresh,  ///< Mend it.
  rerun,    ///< Also make anew the transcripts and plots that seem up to date.
};

/// One pass over the pages of a checkout.
struct Pass {
  Pass(const std::filesystem::path& checkout, Mode how);

  /// Whether it only reports, and changes no file.
  [[nodiscard]] bool checks() const { return mode == Mode::check || mode == Mode::verify; }

  std::filesystem::path root;
  Mode mode;
  std::vector<Chapter> chapters;
  std::map<std::filesystem::path, Results> results;  ///< The files that have been read.
  std::set<std::filesystem::path> plots;             ///< The files that a marker has claimed.
};

/// A measured benchmark that a row of a table or a plot selects.
struct Selected {
  const Results* results;
  const Measurement* measurement;
  std::string star;  ///< What the row's `*` stood for.
  std::string label;
};

/// Where a marker stands. By default it refers to its page's chapter, on the preferred GPU.
class Scope {
 public:
  /// `page` is relative to the root.
  Scope(Pass& pass, std::filesystem::path page);

  /// This scope as changed by any words such as `@h200` or `@05`, which it takes out of `words`.
  [[nodiscard]] Scope narrowed(Words& words) const;

  [[nodiscard]] Pass& pass() const { return *pass_; }
  /// The folder that holds the page.
  [[nodiscard]] std::filesystem::path folder() const { return (pass_->root / page_).parent_path(); }
  /// The chapter's name. Fails if neither the page nor the marker names one.
  [[nodiscard]] const std::string& chapter() const;
  /// A file in docs/results/GPU. Fails if it has not been recorded.
  [[nodiscard]] std::filesystem::path recorded(const std::filesystem::path& name) const;
  /// The chapter's recorded results.
  [[nodiscard]] const Results& results() const;
  /// This scope for each run of the chapter that is kept: on every GPU, unless one was named, the
  /// recording and then the files of docs/results/GPU/runs/CHAPTER.
  [[nodiscard]] std::vector<Scope> runs() const;
  /// Whether this run left out a benchmark of the recording that `figure` names.
  [[nodiscard]] bool left_out(const Words& figure) const;
  /// A measured benchmark. Fails, suggesting the nearest name, if there is none.
  [[nodiscard]] const Measurement& benchmark(const std::string& name) const;
  /// The benchmark that a row names, or all the measured ones that its `*` matches.
  [[nodiscard]] std::vector<Selected> select(Item row) const;

 private:
  Pass* pass_;
  std::filesystem::path page_;
  std::string chapter_;
  std::string gpu_;
  std::filesystem::path run_;  ///< If it is not empty, this file stands for the recording.
};

}  // namespace membook::figures
