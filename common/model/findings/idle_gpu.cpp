// The suspects in how a launch's work is dealt out to lanes, warps and SMs.
#include <algorithm>
#include <utility>

#include <membook/model/volume.hpp>

#include "suspects.hpp"

namespace membook::time_model {
namespace {

constexpr double mostly_active = 0.75;  // Of a warp's lanes. Edges and last steps idle a few.
constexpr double uneven = 4;            // A last wave that is part full can come to 2.
constexpr double usual_block = 256;     // Threads.
constexpr double more_per_thread = 4;   // What an unrolled loop or a wider type brings.
constexpr double often = 16;            // Loads of one byte. The caches cope with a stencil's.

double warps_of(const Launch& launch) { return volume(launch.grid) * warps_per_block(launch); }

double resident_warps(const Launch& launch, const DeviceProfile& device) {
  return std::min(warps_of(launch), block_seats(launch, device) * warps_per_block(launch));
}

double warp_seats(const DeviceProfile& device) {
  return 1.0 * device.sm_count * device.max_threads_per_sm / warp_size;
}

/// The lanes of a warp that have a thread, on average.
double lanes_in_use(const Launch& launch) { return volume(launch.block) / warps_per_block(launch); }

double bytes_of(const Launch& launch, Space space, Op op) {
  double bytes = 0;
  for (const AccessTotals& access : launch.accesses) {
    if (access.space == space && access.op == op) bytes += access.lanes * access.width;
  }
  return bytes;
}

/// The cure in which each line's work is packed into as few warps as could hold it.
auto fill_lanes(const Launch& launch) {
  return [activity = launch.activity, lanes = lanes_in_use(launch)](LaunchEstimate& estimate) {
    for (const LineActivity& active : activity) {
      const double share = active.lanes / (lanes * std::max<double>(1, active.instructions));
      if (share >= mostly_active) continue;
      for (LineDemand& line : estimate.lines) {
        if (same_line(line.where, active.where)) scale_issue(line.demand, share);
      }
    }
  };
}

std::optional<Suspect> tiny_blocks(const Launch& launch, const DeviceProfile& device) {
  const double share = lanes_in_use(launch) / warp_size;
  // With fewer blocks than SMs, larger ones alone would not help: that is few_blocks().
  if (share > mostly_active || launch.estimate->spread.blocks < device.sm_count) return {};
  const double warps = share * warps_of(launch);
  const double blocks = warps * warp_size / usual_block;
  return Suspect{{Cause::tiny_blocks}, [=](LaunchEstimate& estimate) {
                   for (LineDemand& line : estimate.lines) scale_issue(line.demand, share);
                   estimate.spread.blocks = blocks;
                   estimate.spread.concurrent_warps =
                       std::min(estimate.spread.concurrent_warps, warps);
                 }};
}

std::optional<Suspect> imbalance(const Launch& launch, const DeviceProfile& device) {
  const Spread& spread = launch.estimate->spread;
  const double warps = resident_warps(launch, device);
  const double sms = std::min<double>(device.sm_count, spread.blocks);
  // Short blocks leave seats empty too, while the next ones start, but they do so evenly.
  const double chain = chain_cycles(launch.estimate->demand, device.speeds);
  const bool short_lived = chain / spread.concurrent_warps <
                           uneven * device.speeds.block_cycles * warps_of(launch) / warps;
  if (short_lived || warps < uneven * spread.concurrent_warps) return {};
  const SourceLine where = line_with_most(
      launch, [&](const LineDemand& line) { return chain_cycles(line.demand, device.speeds); });
  return Suspect{{Cause::imbalance, where, {}, warps / spread.concurrent_warps},
                 [=, fill = fill_lanes(launch)](LaunchEstimate& estimate) {
                   fill(estimate);
                   estimate.spread.concurrent_warps = warps;
                   estimate.spread.busy_sms = sms;
                 }};
}

std::optional<Suspect> divergence(const Launch& launch) {
  const double lanes = lanes_in_use(launch);
  const auto idle = [&](const LineActivity& line) {
    return lanes * line.instructions - line.lanes;
  };
  LineActivity all;
  for (const LineActivity& line : launch.activity) {
    all.instructions += line.instructions;
    all.lanes += line.lanes;
  }
  if (all.lanes >= mostly_active * lanes * all.instructions) return {};
  const LineActivity& worst = *std::ranges::max_element(launch.activity, {}, idle);
  return Suspect{{Cause::divergence, worst.where, {}, 1.0 * worst.lanes / worst.instructions},
                 fill_lanes(launch)};
}

/// Work can be divided only so far: a thread keeps a sector's worth of loads, or some arithmetic.
Suspect few_blocks(const Launch& launch, const DeviceProfile& device) {
  constexpr double least_instructions = 256;
  const double warps = warps_of(launch);
  const double threads = warps * lanes_in_use(launch);
  const double bytes = std::max(bytes_of(launch, Space::global, Op::load),
                                bytes_of(launch, Space::global, Op::store));
  const double pieces = std::max(bytes / threads / sector_bytes,
                                 launch.estimate->demand.instructions / warps / least_instructions);
  const double times = std::max(1.0, std::min(pieces, warp_seats(device) / warps));
  const double sms = std::min<double>(device.sm_count, times * warps);
  return {{Cause::few_blocks}, [=](LaunchEstimate& estimate) {
            estimate.spread.concurrent_warps *= times;
            estimate.spread.busy_sms = std::max(estimate.spread.busy_sms, sms);
          }};
}

Suspect low_occupancy(const Launch& launch, const DeviceProfile& device) {
  const double times =
      std::min(warps_of(launch), warp_seats(device)) / resident_warps(launch, device);
  return {{Cause::low_occupancy},
          [=](LaunchEstimate& estimate) { estimate.spread.concurrent_warps *= times; }};
}

/// Both causes have one cure: fewer threads, each of which loads more before it waits.
Suspect more_from_each_thread(const Launch& launch, Cause cause, const DeviceProfile& device) {
  const double kept = waits_kept(*launch.estimate, more_per_thread);
  Finding finding{cause};
  if (cause == Cause::few_loads_in_flight) {
    finding.where = line_with_most(launch, [&](const LineDemand& line) {
      return chain_cycles(line.demand, device.speeds) - line.demand.own_cycles;
    });
  }
  return {finding, [=](LaunchEstimate& estimate) {
            for (LineDemand& line : estimate.lines) scale_waits(line.demand, kept);
            estimate.spread.blocks /= more_per_thread;
          }};
}

std::optional<Suspect> rereads(const Launch& launch, Space space) {
  const bool global = space == Space::global;
  const double held = global ? launch.estimate->distinct_bytes : bytes_of(launch, space, Op::store);
  const double loaded = bytes_of(launch, space, Op::load);
  if (held == 0 || loaded < often * held) return {};
  const SourceLine where = line_with_most(launch, [&](const LineDemand& line) {
    return line.space == space ? line.demand.wavefronts : 0;
  });
  return Suspect{{global ? Cause::global_rereads : Cause::shared_rereads, where, {}, loaded / held},
                 [=](LaunchEstimate& estimate) {
                   for (LineDemand& line : estimate.lines) {
                     if (line.space == space && same_line(line.where, where)) {
                       line.demand *= 1 / more_per_thread;
                     }
                   }
                 }};
}

Suspect warp_products(const Launch& launch) {
  const SourceLine where =
      line_with_most(launch, [](const LineDemand& line) { return line.demand.mma_products; });
  return {{Cause::warp_products, where}, [](LaunchEstimate& estimate) {
            for (LineDemand& line : estimate.lines)
              line.demand.wgmma_products += std::exchange(line.demand.mma_products, 0);
          }};
}

}  // namespace

std::vector<Suspect> idle_lanes(const Launch& launch, const DeviceProfile& device) {
  std::vector<Suspect> suspects;
  if (auto suspect = tiny_blocks(launch, device)) suspects.push_back(*suspect);
  // The lanes beside a thread with too much to do are idle too, and that is the same finding.
  std::optional<Suspect> unequal = imbalance(launch, device);
  if (!unequal) unequal = divergence(launch);
  if (unequal) suspects.push_back(*unequal);
  return suspects;
}

std::vector<Suspect> poor_arrangements(const Launch& launch, Bound limit,
                                       const DeviceProfile& device) {
  std::vector<Suspect> suspects;
  if (launch.estimate->spread.blocks < block_seats(launch, device)) {
    suspects.push_back(few_blocks(launch, device));
  } else if (limit == Bound::blocks) {
    suspects.push_back(more_from_each_thread(launch, Cause::short_blocks, device));
  } else if (limit == Bound::latency) {
    suspects.push_back(2 * resident_warps(launch, device) <= warp_seats(device)
                           ? low_occupancy(launch, device)
                           : more_from_each_thread(launch, Cause::few_loads_in_flight, device));
  }
  if (limit == Bound::tensor && device.major == 9) suspects.push_back(warp_products(launch));
  if (limit == Bound::dram || limit == Bound::l2 || limit == Bound::l1) {
    for (const Space space : {Space::global, Space::shared}) {
      if (auto suspect = rereads(launch, space)) suspects.push_back(*suspect);
    }
  }
  return suspects;
}

}  // namespace membook::time_model
