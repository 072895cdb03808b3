#include <fmt/format.h>

#include <membook/host/files.hpp>
#include <membook/model/device_profile.hpp>
#include <membook/model/skip.hpp>
#include <tools/judge/compile.hpp>
#include <tools/judge/judge.hpp>

namespace membook::check {
namespace {

namespace fs = std::filesystem;

/// Runs Right on the second profile that the check asks for, and keeps the graver verdict.
void on_second_profile(const Submission& submission, const fs::path& library, Verdict& verdict) {
  const std::string profile = verdict.also_on;
  const Verdict second =
      run_trials(submission.check, {{.answer = library, .profile = profile}}, submission.limits)
          .front();
  verdict.devices = fmt::format("the simulator ({} and {})", default_profile().name, profile);
  if (second.outcome >= verdict.outcome) return;
  verdict.outcome = second.outcome;
  verdict.printed = second.printed;
  verdict.reason = second.reason + fmt::format("This showed on the {} profile only.\n", profile);
}

/// All three parts share one run of the optimised build. The optimiser can delete a race, so a
/// -G build runs beside it, for its faults alone.
Verdict on_simulator(const Submission& submission, const fs::path& folder) {
  const int architecture = default_profile().architecture();
  std::vector<Build> builds{{folder / "optimised.so", architecture}};
  std::vector<Trial> trials{{.answer = builds.back().library,
                             .suites = submission.with_budgets ? "*" : "Right.*:Timed.*",
                             .keep_report = submission.keep_report}};
  if (submission.debug_run && !submission.plain) {
    builds.push_back({folder / "debug.so", architecture, /*debug=*/true});
    trials.push_back({.answer = builds.back().library, .keep_report = submission.keep_report});
  }
  if (std::string error = compile(submission.file, submission.include, builds); !error.empty()) {
    return {Outcome::invalid, error};
  }

  const std::vector<Verdict> found = run_trials(submission.check, trials, submission.limits);
  Verdict verdict = found.front();
  if (found.back().outcome < std::min(verdict.outcome, Outcome::wrong)) {
    verdict = found.back();
    verdict.reason += "This showed in a build with -G, in which the optimiser hides nothing.\n";
  }
  if (verdict.outcome != Outcome::invalid) {
    verdict.devices =
        submission.plain ? "the CPU" : fmt::format("the simulator ({})", default_profile().name);
  }
  if (!verdict.also_on.empty() && verdict.outcome > Outcome::wrong) {
    on_second_profile(submission, builds.front().library, verdict);
  }
  return verdict;
}

/// Whether the answer is right on `gpu` too. It is skipped if it needs something that `gpu` lacks.
Verdict on_gpu(const Submission& submission, const fs::path& folder, const GpuProbe& gpu) {
  Build build{folder / "optimised.so", gpu.compute_capability};
  if (build.architecture != default_profile().architecture()) {
    build.library = folder / "gpu.so";
    if (std::string error = compile(submission.file, submission.include, {build}); !error.empty()) {
      return {Outcome::skipped, error};
    }
  }
  return run_trials(submission.check, {{.answer = build.library, .on_gpu = true}},
                    submission.limits)
      .front();
}

}  // namespace

Verdict judge(const Submission& submission) {
  const DeviceChoice& device = submission.device;
  const bool skip_managed = managed_memory_skipped();
  const TemporaryFolder folder;
  Verdict verdict = on_simulator(submission, folder.path());
  if (device.simulated || verdict.outcome <= Outcome::wrong) return verdict;

  if (skip_managed &&
      (verdict.used_managed || mentions_managed_memory(folder.path() / "optimised.so"))) {
    verdict.devices += fmt::format(", and not on the {}: MEMBOOK_SKIP forbids managed memory there",
                                   device.gpu.name);
    return verdict;
  }
  const Verdict real = on_gpu(submission, folder.path(), device.gpu);
  if (real.outcome == Outcome::skipped) {
    verdict.reason += fmt::format("The {} could not run it: {}", device.gpu.name, real.reason);
    return verdict;
  }
  verdict.devices += " and the " + device.gpu.name;
  if (real.outcome != Outcome::passes) {
    verdict.outcome = Outcome::wrong;
    verdict.reason = real.reason + "This showed on the GPU only.\n";
    verdict.printed = real.printed;
  }
  return verdict;
}

}  // namespace membook::check
