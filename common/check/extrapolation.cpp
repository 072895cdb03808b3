#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include <membook/check/extrapolation.hpp>
#include <membook/model/device_profile.hpp>
#include <membook/model/schedule.hpp>

namespace membook::check {
namespace {

using time_model::at_once;
using time_model::Demand;
using time_model::LaunchEstimate;
using time_model::Spread;
using Launches = std::span<const Launch* const>;

/// Carries a quantity on from two sizes to a third.
struct Growth {
  /// Along a straight line. What did not grow stays as it is.
  [[nodiscard]] double operator()(double before, double after) const {
    if (after <= before || larger <= smaller) return after;
    return after + (after - before) * (full - larger) / (larger - smaller);
  }

  /// What a straight line leaves out, as a factor, if the work grew clearly faster than the size.
  [[nodiscard]] double bend(double before, double after) const {
    if (before <= 0 || larger <= smaller) return 1;
    const double power = std::log(after / before) / std::log(larger / smaller);
    return power < 1.5 ? 1 : after * std::pow(full / larger, power) / (*this)(before, after);
  }

  double smaller;
  double larger;
  double full;
};

/// Some launches of one kernel, added up.
struct Sum {
  explicit Sum(Launches launches) : count(static_cast<double>(launches.size())) {
    for (const Launch* launch : launches) {
      const LaunchEstimate& estimate = launch->estimate.value();
      demand += estimate.demand;
      blocks += estimate.spread.blocks;
      queued_atomics += estimate.spread.queued_atomics;
      distinct_bytes += estimate.distinct_bytes;
      if (slowest == nullptr || estimate.timing.seconds > slowest->estimate->timing.seconds) {
        slowest = launch;
      }
    }
  }

  double count;
  Demand demand;
  double blocks = 0;
  double queued_atomics = 0;
  double distinct_bytes = 0;
  const Launch* slowest = nullptr;
};

/// The places that a device has for a launch's blocks and warps.
struct Room {
  Room(const Launch& launch, const DeviceProfile& device)
      : sms(device.sm_count),
        seats(sms * std::max(1, launch.blocks_per_sm)),
        block_warps(std::ceil(launch.block.x * launch.block.y * launch.block.z / 32.0)) {}

  double sms;
  double seats;
  double block_warps;
};

/// For a trial of one wave. Its time was that of its longest block, which the real grid pays for
/// once: each further wave takes as long as an average block.
Spread in_more_waves(const Spread& seen, double blocks, const Room& room) {
  const double longest =
      std::max(1.0, seen.blocks / seen.busy_sms - std::ceil(seen.blocks / room.sms) + 1);
  const double length = (longest + std::ceil(blocks / room.seats) - 1) / longest;
  return {.busy_sms = blocks / (longest + std::ceil(blocks / room.sms) - 1),
          .concurrent_warps = seen.concurrent_warps * blocks / seen.blocks / length};
}

/// For trials of several waves. If the longest path through them grew less than their work did,
/// the real grid is more even than they were.
Spread evened_out(const LaunchEstimate& before, const LaunchEstimate& after, double blocks,
                  const Growth& grow, const Room& room) {
  const auto width = [&](double Spread::* member, double places, double most) {
    const double was = before.demand.instructions;
    const double is = after.demand.instructions;
    const double path = grow(was / before.spread.*member, is / after.spread.*member);
    const double as_seen =
        after.spread.*member * at_once(blocks, places) / at_once(after.spread.blocks, places);
    return before.spread.blocks < room.seats
               ? as_seen
               : std::max(as_seen, std::min(grow(was, is) / path, most));
  };
  return {.busy_sms = width(&Spread::busy_sms, room.sms, room.sms),
          .concurrent_warps =
              width(&Spread::concurrent_warps, room.seats, room.seats * room.block_warps)};
}

/// For a grid that does not grow. It may have warps for which the trials had no work yet.
Spread filled_up(const Spread& before, const Spread& after, const Growth& grow, const Room& room) {
  const auto width = [&](double was, double is, double most) {
    return is < 1.2 * was ? is : std::max(is, std::min(grow(was, is), most));
  };
  return {.busy_sms = width(before.busy_sms, after.busy_sms, at_once(after.blocks, room.sms)),
          .concurrent_warps = width(before.concurrent_warps, after.concurrent_warps,
                                    room.block_warps * at_once(after.blocks, room.seats))};
}

/// How a launch like `seen` lies over the GPU once it has `blocks` blocks.
Spread spread_of(const Launch& earlier, const Launch& seen, double blocks, const Growth& grow,
                 const DeviceProfile& device) {
  const LaunchEstimate& before = earlier.estimate.value();
  const LaunchEstimate& after = seen.estimate.value();
  const Room room(seen, device);
  Spread spread = blocks <= after.spread.blocks ? filled_up(before.spread, after.spread, grow, room)
                  : after.spread.blocks <= room.seats
                      ? in_more_waves(after.spread, blocks, room)
                      : evened_out(before, after, blocks, grow, room);
  spread.blocks = blocks;
  return spread;
}

/// The average of the launches `after` at the full size. `before` are the smaller run's.
GrownLaunch grown(Launches before, Launches after, Growth grow, const DeviceProfile& device) {
  if (before.empty()) grow.smaller = 0;
  const Sum was(before);
  const Sum is(after);
  GrownLaunch result{*is.slowest, std::round(grow(was.count, is.count))};
  const double share = grow.bend(was.demand.instructions, is.demand.instructions) / result.times;

  LaunchEstimate& estimate = result.launch.estimate.value();
  for (const auto& [name, member] : time_model::demand_fields) {
    const double amount = share * grow(was.demand.*member, is.demand.*member);
    for (time_model::LineDemand& line : estimate.lines) {
      if (line.demand.*member > 0) line.demand.*member *= amount / estimate.demand.*member;
    }
    estimate.demand.*member = amount;
  }
  const double blocks = std::max(1.0, std::round(grow(was.blocks, is.blocks) / result.times));
  estimate.spread =
      spread_of(before.empty() ? *is.slowest : *was.slowest, *is.slowest, blocks, grow, device);
  estimate.spread.queued_atomics = share * grow(was.queued_atomics, is.queued_atomics);
  estimate.distinct_bytes = grow(was.distinct_bytes, is.distinct_bytes) / result.times;
  estimate.timing = time_of(estimate.demand, estimate.spread, device);
  result.launch.grid = {.x = static_cast<unsigned>(blocks)};
  return result;
}

std::map<std::string, std::vector<const Launch*>> by_kernel(const Report& report) {
  std::map<std::string, std::vector<const Launch*>> launches;
  for (const Launch& launch : report.launches) launches[launch.kernel].push_back(&launch);
  return launches;
}

/// How much longer a run whose steps have these `lengths` takes than its kernels alone.
double beyond_kernels(const Report& report, const std::vector<double>& lengths) {
  double end = 0;
  for (const time_model::Interval& step : time_model::schedule(report.timeline, lengths)) {
    end = std::max(end, step.end);
  }
  for (const Launch& launch : report.launches) end -= launch.estimate.value().timing.seconds;
  return std::max(0.0, end);
}

/// What crossed the link of managed memory, in pages or as a kernel used it.
double managed_bytes(const Report& report) {
  const PageCounts counts = page_counts(report.managed);
  return static_cast<double>(counts.migrated_bytes() + counts.remote_bytes);
}

/// The steps' times. A prefetch has none, since managed_bytes() has what it really moved.
std::vector<double> lengths_of(const Report& report, const DeviceProfile& device) {
  std::vector<double> lengths = time_model::step_seconds(report, device);
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    if (report.timeline[i].name.starts_with("cudaMemPrefetch")) lengths[i] = 0;
  }
  return lengths;
}

/// For a job that takes the same steps at any size: each grows, and they are scheduled anew.
GrownJob with_longer_steps(const Report& smaller, Report report, const Growth& grow,
                           const DeviceProfile& device) {
  GrownJob job;
  for (std::size_t i = 0; i < report.launches.size(); ++i) {
    job.launches.push_back(grown(std::array{&smaller.launches[i]},
                                 std::array{&std::as_const(report).launches[i]}, grow, device));
    report.launches[i] = job.launches.back().launch;
  }
  const std::vector<double> before = lengths_of(smaller, device);
  std::vector<double> lengths = lengths_of(report, device);
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    if (report.timeline[i].kind != TimelineStep::Kind::kernel)
      lengths[i] = grow(before[i], lengths[i]);
  }
  job.transfer_seconds = beyond_kernels(report, lengths);
  return job;
}

/// For a job that takes more steps as it grows: the totals grow.
GrownJob with_more_steps(const Report& smaller, const Report& larger, const Growth& grow,
                         const DeviceProfile& device) {
  const auto transfers = [&](const Report& report) {
    return beyond_kernels(report, lengths_of(report, device));
  };
  GrownJob job{.transfer_seconds = grow(transfers(smaller), transfers(larger))};
  auto earlier = by_kernel(smaller);
  for (const auto& [kernel, launches] : by_kernel(larger)) {
    job.launches.push_back(grown(earlier[kernel], launches, grow, device));
  }
  return job;
}

}  // namespace

double GrownJob::seconds() const {
  double sum = transfer_seconds;
  for (const GrownLaunch& launch : launches) sum += launch.seconds();
  return sum;
}

GrownJob extrapolate(const SizedRun& smaller, const SizedRun& larger, double size) {
  const DeviceProfile& device = find_profile(larger.report.device);
  const Growth grow{smaller.size, larger.size, size};
  const Report& before = smaller.report;
  const Report& after = larger.report;
  const bool same_steps =
      std::ranges::equal(before.timeline, after.timeline, {}, &TimelineStep::kind,
                         &TimelineStep::kind) &&
      std::ranges::equal(before.launches, after.launches, {}, &Launch::kernel, &Launch::kernel);
  GrownJob job = same_steps ? with_longer_steps(before, after, grow, device)
                            : with_more_steps(before, after, grow, device);
  job.transfer_seconds +=
      grow(managed_bytes(before), managed_bytes(after)) / device.speeds.pinned_bytes;
  return job;
}

}  // namespace membook::check
