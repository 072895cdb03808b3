// Weighs the suspects of a launch, by estimating its time again with each of them cured.
#include <algorithm>
#include <iterator>
#include <map>
#include <span>
#include <utility>

#include <membook/model/findings.hpp>

#include "suspects.hpp"

namespace membook::time_model {
namespace {

// A cure must save this share of the time beyond a launch's fixed cost,
constexpr double share_of_work = 0.1;
// and this share of the whole.
constexpr double share_of_launch = 0.03;
// More is asked of one that mends what the L1 already softens, or that rearranges the kernel. That
// must also save the cost of a launch, or every small test would be told to grow.
constexpr double share_for_effort = 0.15;
// A line that saves less than this, beside the worst of its kind, is not named with it.
constexpr double share_of_worst = 0.1;

Timing timing_of(const LaunchEstimate& estimate, const DeviceProfile& device) {
  Demand sum;
  for (const LineDemand& line : estimate.lines) sum += line.demand;
  return time_of(sum, estimate.spread, device);
}

/// A launch from which one round of waste after another is taken away.
class Trial {
 public:
  Trial(const LaunchEstimate& estimate, const DeviceProfile& device)
      : device_(device),
        estimate_(estimate),
        timing_(timing_of(estimate, device)),
        least_saving_(share_of_launch * timing_.seconds) {}

  /// Takes from `suspects` those that are worth curing now. Lines with one cause are judged
  /// together, since ten that cost a twentieth each are worth knowing of.
  std::vector<Suspect> convict(std::vector<Suspect>& suspects, bool rearranges) const {
    std::map<Cause, std::vector<Suspect>> by_cause;
    for (Suspect& suspect : suspects) {
      suspect.finding.seconds = saving({&suspect, 1});
      by_cause[suspect.finding.cause].push_back(std::move(suspect));
    }
    suspects.clear();

    std::vector<Suspect> convicted;
    for (auto& [cause, group] : by_cause) {
      std::ranges::stable_sort(group, std::greater(), seconds_of);
      const double least = share_of_worst * seconds_of(group.front());
      auto rest = std::ranges::find_if(group.begin() + 1, group.end(),
                                       [&](const Suspect& one) { return seconds_of(one) < least; });
      const std::vector<Suspect> worst(group.begin(), rest);
      if (const double saved = saving(worst);
          saved >= worth_saving(rearranges, worst.front().absorbed)) {
        convicted.push_back(joined(worst, saved));
      } else {
        rest = group.begin();
      }
      suspects.insert(suspects.end(), rest, group.end());
    }
    return convicted;
  }

  void cure(std::span<const Suspect> suspects) {
    for (const Suspect& suspect : suspects) suspect.cure(estimate_);
    timing_ = timing_of(estimate_, device_);
  }

  /// What limits the work itself, however small it is beside the cost of a launch.
  [[nodiscard]] Bound limit() const {
    Timing work = timing_;
    work.bounds[static_cast<std::size_t>(Bound::launch)] = 0;
    return static_cast<Bound>(std::ranges::max_element(work.bounds) - work.bounds.begin());
  }

 private:
  static double seconds_of(const Suspect& suspect) { return suspect.finding.seconds; }

  static Suspect joined(const std::vector<Suspect>& group, double seconds) {
    Finding finding = group.front().finding;
    finding.seconds = seconds;
    for (const Suspect& other : std::span(group).subspan(1)) {
      finding.also.push_back(other.finding.where);
    }
    return {finding, [group](LaunchEstimate& estimate) {
              for (const Suspect& suspect : group) suspect.cure(estimate);
            }};
  }

  [[nodiscard]] double saving(std::span<const Suspect> suspects) const {
    Trial cured = *this;
    cured.cure(suspects);
    return std::max(0.0, timing_.seconds - cured.timing_.seconds);
  }

  [[nodiscard]] double worth_saving(bool rearranges, bool absorbed) const {
    const double fixed = timing_.of(Bound::launch);
    const double share = rearranges || absorbed ? share_for_effort * timing_.seconds
                                                : share_of_work * (timing_.seconds - fixed);
    return std::max({share, least_saving_, rearranges ? fixed : 0});
  }

  const DeviceProfile& device_;
  LaunchEstimate estimate_;
  Timing timing_;
  double least_saving_;
};

void add(std::vector<Finding>& findings, const std::vector<Suspect>& suspects, Weight weight) {
  for (const Suspect& suspect : suspects) findings.emplace_back(suspect.finding).weight = weight;
}

/// Whether a reader who has seen it in the counts would wonder why nothing is said of it.
bool looks_harmful(Cause cause) {
  return cause != Cause::narrow_loads && cause != Cause::zero_copy && cause != Cause::imbalance;
}

}  // namespace

const Launch* slowest_launch(const Report& report) {
  const auto slowest = std::ranges::max_element(report.launches, {}, [](const Launch& launch) {
    return launch.estimate ? launch.estimate->timing.seconds : 0;
  });
  return slowest != report.launches.end() && slowest->estimate ? &*slowest : nullptr;
}

SourceLine line_with_most(const Launch& launch,
                          const std::function<double(const LineDemand&)>& measure) {
  const std::vector<LineDemand>& lines = launch.estimate.value().lines;
  return lines.empty() ? SourceLine{} : std::ranges::max_element(lines, {}, measure)->where;
}

std::vector<Finding> findings_of(const Launch& launch, const DeviceProfile& device) {
  if (!launch.estimate) return {};
  std::vector<Suspect> suspects = wasteful_accesses(launch, device);
  std::ranges::move(idle_lanes(launch, device), std::back_inserter(suspects));

  std::vector<Finding> findings;
  Trial trial(*launch.estimate, device);
  const std::vector<Suspect> waste = trial.convict(suspects, /*rearranges=*/false);
  add(findings, waste, Weight::costly);

  // To spread waste over more SMs is no cure, so the arrangement is judged on the work that is
  // left.
  trial.cure(waste);
  std::vector<Suspect> arrangements = poor_arrangements(launch, trial.limit(), device);
  add(findings, trial.convict(arrangements, /*rearranges=*/true),
      waste.empty() ? Weight::costly : Weight::next);
  if (!waste.empty()) add(findings, trial.convict(suspects, /*rearranges=*/false), Weight::next);
  std::ranges::stable_sort(findings, std::greater(), &Finding::seconds);
  // What outweighs all the waste need not wait for it.
  for (Finding& finding : findings) {
    if (std::exchange(finding.weight, Weight::costly) == Weight::costly) break;
  }

  for (const Suspect& suspect : suspects) {
    if (!looks_harmful(suspect.finding.cause)) continue;
    findings.emplace_back(suspect.finding).weight =
        suspect.absorbed ? Weight::absorbed : Weight::slight;
  }
  return findings;
}

}  // namespace membook::time_model
