// membook-timer times exercises' answers on the GPU, at their real size, and saves each exercise's
// times as FOLDER/EXERCISE.json. `book bench` and tools/figures/record run it.

#include <fmt/format.h>
#include <getopt.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <future>
#include <span>
#include <thread>

#include <membook/host/files.hpp>
#include <membook/model/skip.hpp>
#include <membook/results/results.hpp>
#include <tools/judge/book_exercise.hpp>
#include <tools/judge/compile.hpp>
#include <tools/judge/standard.hpp>

namespace membook::check {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr const char* usage = R"(Usage: membook-timer [OPTIONS] ROOT BUILD FOLDER EXERCISE...
  --answer FILE   time this too, if the simulator finds it safe and right
  --jobs N        prepare so many answers at once. They are still timed one at a time)";

/// An answer whose estimate is longer than this gets a smaller input.
constexpr double longest_seconds = 0.25;

/// One answer to time.
struct Entry {
  BookExercise book;
  std::string name;
  fs::path file;
  std::optional<double> estimate;
  Verdict verdict;  ///< Until it has been timed, a pass unless it must not be.
  fs::path library;
};

/// The book's own answers are known to be safe, and their estimates are on file.
std::vector<Entry> entries_of(const BookExercise& book, const fs::path& answer) {
  const std::optional<Standard> standard = read_standard(book.folder());
  if (!standard || standard->modelled) return {};
  std::vector<Entry> entries;
  if (standard->start) {
    entries.push_back({book, "start", book.root / book.exercise.starting_file(), standard->start});
  }
  entries.push_back(
      {book, "solution", book.root / book.exercise.solution_file(), standard->solution});
  if (const fs::path peer = book.folder() / "peer.cu"; exists(peer)) {
    entries.push_back({book, "peer", peer});
  }
  if (answer.empty()) return entries;

  Entry& yours = entries.emplace_back(Entry{book, "yours", answer});
  yours.verdict = judge(book.to_estimate(answer));
  if (yours.verdict.estimate) yours.estimate = yours.verdict.estimate->seconds;
  if (yours.verdict.outcome == Outcome::passes && yours.verdict.used_managed) {
    yours.verdict = {Outcome::skipped, "It uses managed memory, whose times are only modelled."};
  } else if (yours.verdict.outcome != Outcome::passes) {
    yours.verdict = {
        Outcome::skipped,
        fmt::format("The simulator found it {}, so it was kept from the GPU. "
                    "./book check {} says why.",
                    yours.verdict.outcome == Outcome::inefficient ? "too slow to estimate"
                                                                  : name_of(yours.verdict.outcome),
                    book.exercise.name)};
  }
  return entries;
}

void compile_entry(Entry& entry, const GpuProbe& gpu) {
  if (entry.verdict.outcome != Outcome::passes) return;
  const Build build{entry.library, gpu.compute_capability, false, entry.name == "peer"};
  const std::string error = compile(entry.file, entry.book.to_estimate({}).include, {build});
  if (!error.empty()) {
    entry.verdict = {Outcome::skipped, error};
  } else if (managed_memory_skipped() && mentions_managed_memory(entry.library)) {
    entry.verdict = {Outcome::skipped,
                     "It could allocate managed memory, which MEMBOOK_SKIP forbids on a GPU."};
  }
}

void time_entry(Entry& entry, const fs::path& gate) {
  if (entry.verdict.outcome != Outcome::passes) return;
  const Trial trial{.answer = entry.library,
                    .on_gpu = true,
                    .suites = "Timed.*",
                    .share = std::min(1.0, longest_seconds / entry.estimate.value_or(0)),
                    .gate = gate};
  entry.verdict = run_trials(entry.book.to_estimate({}).check, {trial}, {}).front();
}

void in_batches(std::vector<Entry>& entries, std::size_t size,
                const std::function<void(Entry&)>& work) {
  for (std::size_t first = 0; first < entries.size(); first += size) {
    std::vector<std::future<void>> running;
    for (Entry& entry : std::span(entries).subspan(first, std::min(size, entries.size() - first))) {
      running.push_back(std::async(std::launch::async, work, std::ref(entry)));
    }
    for (std::future<void>& one : running) one.get();
  }
}

/// Adds an entry's rows, as Google Benchmark would write them.
void add_rows(Json& rows, const Entry& entry) {
  const Verdict& verdict = entry.verdict;
  std::vector<double> samples = verdict.timing.samples;
  if (verdict.outcome != Outcome::passes || samples.empty()) {
    const std::string reason = verdict.reason.substr(0, verdict.reason.find_last_not_of('\n') + 1);
    rows.push_back(
        {{"run_name", entry.name},
         {"error_occurred", true},
         {"error_message", (verdict.outcome == Outcome::skipped ? "skipped: " : "failed: ") +
                               (reason.empty() ? "The check timed nothing." : reason)}});
    return;
  }
  std::ranges::sort(samples);
  const double share = verdict.timing.share;
  for (const auto& [name, quarters] : {std::pair("q1", 1), {"median", 2}, {"q3", 3}}) {
    const double seconds = samples[(quarters * (samples.size() - 1) + 2) / 4] / share;
    rows.push_back({{"run_name", entry.name},
                    {"aggregate_name", name},
                    {"repetitions", samples.size()},
                    {"real_time", 1e6 * seconds},
                    {"time_unit", "us"}});
    if (entry.estimate) rows.back()["estimated_seconds"] = *entry.estimate;
    if (share < 1)
      rows.back()["label"] = fmt::format("scaled from 1/{:.0f} of the size", 1 / share);
  }
}

void save(const BookExercise& book, const std::vector<Entry>& entries, const GpuProbe& gpu,
          const fs::path& folder) {
  const char* commit = std::getenv("MEMBOOK_COMMIT");
  Json context{{"format", "1"},
               {"chapter", book.exercise.chapter},
               {"exercise", book.exercise.name},
               {"code", code_fingerprint(book.root, book.exercise)},
               {"gpu", gpu.name},
               {"driver", cuda_version_text(gpu.driver_version)},
               {"toolkit", cuda_version_text(toolkit_version())},
               {"commit", commit != nullptr ? commit : "unknown"}};
  Json rows = Json::array();
  for (const Entry& entry : entries) {
    if (entry.book.exercise.name != book.exercise.name) continue;
    if (!entry.verdict.timing.input.empty()) context["input"] = entry.verdict.timing.input;
    add_rows(rows, entry);
  }
  if (rows.empty()) return;
  const TemporaryFolder scratch;
  write_file(scratch.path() / "raw.json", Json{{"context", context}, {"benchmarks", rows}}.dump());
  fs::create_directories(folder);
  save_results(scratch.path() / "raw.json", folder / (book.exercise.name + ".json"));
}

ExitStatus run_timer(int argc, char** argv) {
  constexpr std::array<option, 3> known{
      {{"answer", required_argument, nullptr, 'a'}, {"jobs", required_argument, nullptr, 'j'}}};
  fs::path answer;
  std::size_t jobs = 1;
  for (int found = 0; (found = getopt_long(argc, argv, "", known.data(), nullptr)) != -1;) {
    if (found == 'a') answer = fs::absolute(optarg);
    if (found == 'j') jobs = std::max(1, std::stoi(optarg));
    if (found == '?') throw ExitError(ExitStatus::usage, usage);
  }
  const std::vector<std::string> words(argv + optind, argv + argc);
  if (words.size() < 4) throw ExitError(ExitStatus::usage, usage);
  const DeviceChoice device = choose_device();
  if (device.simulated) throw ExitError(ExitStatus::unavailable, "Timing needs a GPU.");

  const std::vector<Chapter> chapters = read_chapters(words[0]);
  std::vector<BookExercise> books;
  for (const std::string& target : std::span(words).subspan(3)) {
    for (const Exercise& exercise : select_exercises(chapters, target)) {
      books.push_back({fs::absolute(words[0]), fs::absolute(words[1]), exercise});
    }
  }
  const TemporaryFolder scratch;
  std::vector<Entry> entries;
  for (const BookExercise& book : books) {
    for (Entry& entry : entries_of(book, answer)) {
      entry.library = scratch.path() / fmt::format("{}.so", entries.size());
      entries.push_back(entry);
    }
  }
  if (entries.empty()) {
    throw ExitError(ExitStatus::unavailable,
                    "There is nothing to time: exercises on managed memory are only modelled, and "
                    "./book check shows their estimates.");
  }
  in_batches(entries, std::max(1U, std::thread::hardware_concurrency()),
             [&](Entry& entry) { compile_entry(entry, device.gpu); });
  in_batches(entries, jobs, [&](Entry& entry) { time_entry(entry, scratch.path() / "gate"); });
  for (const BookExercise& book : books) save(book, entries, device.gpu, words[2]);
  return ExitStatus::ok;
}

}  // namespace
}  // namespace membook::check

int main(int argc, char** argv) {
  return membook::check::exit_status_of([&] { return membook::check::run_timer(argc, argv); });
}
