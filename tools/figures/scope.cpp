#include <fmt/ranges.h>

#include <algorithm>

#include <tools/figures/scope.hpp>

namespace membook::figures {

namespace fs = std::filesystem;

Pass::Pass(const fs::path& checkout, Mode how)
    : root(fs::canonical(checkout)), mode(how), chapters(read_chapters(root)) {}

Scope::Scope(Pass& pass, fs::path page) : pass_(&pass), page_(std::move(page)) {
  if (page_.parent_path().parent_path() == "chapters") chapter_ = page_.parent_path().filename();
}

Scope Scope::narrowed(Words& words) const {
  Scope scope = *this;
  std::erase_if(words, [&](const std::string& word) {
    if (!word.starts_with('@')) return false;
    const std::string name = word.substr(1);
    if (name.find_first_of("0123456789") == 0) {
      scope.chapter_ = find_chapter(pass_->chapters, name).name;
    } else {
      scope.gpu_ = name;
    }
    return true;
  });
  return scope;
}

const std::string& Scope::chapter() const {
  if (chapter_.empty()) fail("this page is in no chapter, so name one in the marker, as in @05");
  return chapter_;
}

fs::path Scope::recorded(const fs::path& name) const {
  for (const fs::path& folder : recorded_gpus(pass_->root)) {
    if ((gpu_.empty() || folder.filename() == gpu_) && fs::exists(folder / name)) {
      return folder / name;
    }
  }
  fail(
      "docs/results/{0}/{1} has not been recorded. On that GPU, run: "
      "tools/figures/record docs/results/{0} {2}",
      gpu_.empty() ? "h100" : gpu_, name.string(), chapter());
}

const Results& Scope::results() const {
  const fs::path file = run_.empty() ? recorded(chapter() + ".json") : run_;
  if (!pass_->results.contains(file)) pass_->results.emplace(file, read_results(file));
  return pass_->results.at(file);
}

std::vector<Scope> Scope::runs() const {
  std::vector<Scope> scopes;
  for (const fs::path& folder : recorded_gpus(pass_->root)) {
    if (!gpu_.empty() && folder.filename() != gpu_) continue;
    std::set<fs::path> files{folder / (chapter() + ".json")};
    std::error_code none_kept;
    for (const fs::path& file : fs::directory_iterator(folder / "runs" / chapter(), none_kept)) {
      files.insert(file);
    }
    for (const fs::path& file : files) {
      if (file.extension() == ".json" && fs::exists(file)) scopes.emplace_back(*this).run_ = file;
    }
  }
  if (scopes.empty()) fail("docs/results has no run of {} on such a GPU", chapter());
  return scopes;
}

bool Scope::left_out(const Words& figure) const {
  Scope recording = *this;
  recording.run_.clear();
  return std::ranges::any_of(figure, [&](const std::string& word) {
    return results().find(word) == nullptr && recording.results().find(word) != nullptr;
  });
}

const Measurement& Scope::benchmark(const std::string& name) const {
  const Results& all = results();
  if (all.find(name) != nullptr) return all.at(name);
  // nearest_name() would take a name with a slash for a path, so it gets a stand-in.
  Words names;
  for (const Measurement& known : all.measurements) names.push_back(replaced(known.name, "/", ";"));
  const std::string nearest = replaced(nearest_name(replaced(name, "/", ";"), names), ";", "/");
  fail("the recorded results of {} have no benchmark {}. {}", chapter(), name,
       nearest.empty() ? "If it is new, record them again" : "Did you mean " + nearest + "?");
}

std::vector<Selected> Scope::select(Item row) const {
  const Scope scope = narrowed(row.words);
  if (row.words.size() != 1) {
    fail("'{}' is no row. Write BENCHMARK, or BENCHMARK = Label", fmt::join(row.words, " "));
  }
  const std::string& pattern = row.words.front();
  const Results& all = scope.results();
  if (pattern.find('*') == std::string::npos) {
    return {{&all, &scope.benchmark(pattern), "", row.label.empty() ? pattern : row.label}};
  }
  std::vector<Selected> selected;
  for (const Measurement& measurement : all.measurements) {
    const auto star = match_star(pattern, measurement.name);
    if (!star || measurement.state != Measurement::State::measured) continue;
    selected.push_back(
        {&all, &measurement, *star, row.label.empty() ? *star : replaced(row.label, "*", *star)});
  }
  if (selected.empty()) {
    fail("no measured benchmark of {} matches {}. A * stands for one part of a name, with no slash",
         all.chapter, pattern);
  }
  return selected;
}

}  // namespace membook::figures
