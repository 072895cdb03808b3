#include <algorithm>
#include <cmath>
#include <span>

#include <membook/model/access_cost.hpp>
#include <membook/model/device_profile.hpp>
#include <membook/model/estimate.hpp>

namespace membook::time_model {
namespace {

constexpr double schedulers_per_sm = 4;

/// Limits that are close to each other get in each other's way: two equal ones take a quarter
/// longer.
double about_the_largest(std::span<const double> times) {
  double sum = 0;
  for (const double time : times) sum += time * time * time;
  return std::cbrt(sum);
}

/// DRAM loses time in turning from reads to writes, so only writes among reads are slower.
double dram_seconds(const Demand& asked, const Speeds& speed) {
  const double streaming = (asked.dram_read_bytes + asked.dram_write_bytes) / speed.dram_read_bytes;
  const double turning = std::min(asked.dram_read_bytes, asked.dram_write_bytes) *
                         (1 / speed.dram_write_bytes - 1 / speed.dram_read_bytes);
  return about_the_largest(std::array{streaming + turning, asked.dram_rows / speed.dram_rows});
}

/// Whole lines are limited by their bytes, and scattered sectors by their number.
double l2_seconds(const Demand& asked, const Speeds& speed) {
  const double reads = std::max(asked.l2_read_bytes / speed.l2_read_bytes,
                                asked.l2_read_requests / speed.l2_read_requests);
  const double writes = std::max(asked.l2_write_bytes / speed.l2_write_bytes,
                                 asked.l2_write_requests / speed.l2_write_requests);
  const double merging =
      asked.l2_partial_writes * (1 / speed.l2_partial_writes - 1 / speed.l2_write_requests);
  return reads + writes + merging + asked.l2_atomics / speed.l2_atomics;
}

/// Each SM has its own way to the L2, which takes one request a cycle.
double port_cycles(const Demand& asked, const Speeds& speed) {
  return std::max({asked.l2_read_bytes / speed.sm_l2_read_bytes, asked.l2_read_requests,
                   asked.l2_write_bytes / speed.sm_l2_write_bytes});
}

double busiest_unit_cycles(const Demand& asked, const Speeds& speed) {
  return std::max({asked.instructions / schedulers_per_sm,
                   asked.integer_instructions / speed.sm_integer_instructions,
                   asked.double_instructions / speed.sm_double_instructions,
                   asked.special_instructions / speed.sm_special_instructions});
}

double tensor_cycles(const Demand& asked, const Speeds& speed) {
  return asked.mma_products / speed.sm_mma_products +
         asked.wgmma_products / speed.sm_wgmma_products;
}

}  // namespace

double at_once(double count, double places) { return count / std::ceil(count / places); }

double chain_cycles(const Demand& demand, const Speeds& speed) {
  return demand.own_cycles + demand.l1_waits * speed.l1_cycles + demand.l2_waits * speed.l2_cycles +
         demand.dram_waits * speed.dram_cycles + demand.link_waits * speed.link_cycles;
}

// [time]
Timing time_of(const Demand& asked, const Spread& spread, const DeviceProfile& device) {
  const Speeds& speed = device.speeds;
  const double hertz = 1e3 * device.clock_khz;
  const double sm_hertz = hertz * spread.busy_sms;

  const double dram = dram_seconds(asked, speed);
  const double l2 = std::max(l2_seconds(asked, speed), port_cycles(asked, speed) / sm_hertz);
  const double l1 = asked.wavefronts / sm_hertz;
  const double constant = asked.constant_lookups / speed.sm_constant_lookups / sm_hertz;
  const double texture = asked.texture_fetches / speed.sm_texture_fetches / sm_hertz;
  const double link = std::max(asked.link_read_bytes, asked.link_write_bytes) / speed.link_bytes;
  const double latency = chain_cycles(asked, speed) / spread.concurrent_warps / hertz;
  const double atomics = spread.queued_atomics / speed.queued_atomics;
  const double arithmetic = busiest_unit_cycles(asked, speed) / sm_hertz;
  const double blocks = spread.blocks / speed.block_starts;
  const double tensor = tensor_cycles(asked, speed) / sm_hertz;

  Timing timing{.bounds = {dram, l2, l1, constant, texture, link, latency, atomics, arithmetic,
                           blocks, 0, tensor}};
  timing.seconds = about_the_largest(timing.bounds) + speed.launch_seconds;
  timing.bounds[std::size_t(Bound::launch)] = speed.launch_seconds;
  timing.limited_by = Bound(std::ranges::max_element(timing.bounds) - timing.bounds.begin());
  return timing;
}
// [/time]

double streaming_seconds(double bytes, const DeviceProfile& device) {
  return device.speeds.launch_seconds + bytes / device.speeds.dram_read_bytes;
}

double copy_seconds(double bytes, Route route, const DeviceProfile& device) {
  const Speeds& speed = device.speeds;
  if (route == Route::memset) return streaming_seconds(bytes, device);
  if (route == Route::on_device)
    return streaming_seconds(bytes, device) + bytes / speed.dram_write_bytes;
  return speed.copy_seconds +
         bytes / (route == Route::pinned ? speed.pinned_bytes : speed.pageable_bytes);
}

}  // namespace membook::time_model
