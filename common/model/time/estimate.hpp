/// @file
/// How long a launch or a copy would take, and what limits it. These are estimates.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <membook/model/demand.hpp>
#include <membook/model/speeds.hpp>

namespace membook {
struct DeviceProfile;
}

namespace membook::time_model {

/// What can limit a kernel.
enum class Bound : std::uint8_t {
  dram,
  l2,
  l1,  ///< With shared memory, which is the same unit.
  constant,
  texture,
  link,
  latency,  ///< Too few loads in flight, or a long chain of steps that depend on each other.
  atomics,  ///< On one address.
  arithmetic,
  blocks,  ///< Starting them.
  launch,  ///< The fixed cost, of a kernel that has next to nothing to do.
  tensor,  ///< The tensor cores.
};

/// The names of the bounds in the simulator's report, in the order above.
inline constexpr std::array<std::string_view, 12> bound_names{
    "dram",    "l2",      "l1",         "constant", "texture", "link",
    "latency", "atomics", "arithmetic", "blocks",   "launch",  "tensor"};

/// A launch's estimated time.
struct Timing {
  double seconds = 0;
  Bound limited_by = Bound::launch;
  std::array<double, bound_names.size()> bounds{};  ///< The seconds that each alone would take.

  /// The seconds that `bound` alone would take.
  [[nodiscard]] double of(Bound bound) const { return bounds[static_cast<std::size_t>(bound)]; }
};

/// How many of `count` things are under way on average, with `places` for them.
double at_once(double count, double places);

/// The cycles that the warps would take one after another, each with the GPU to itself.
double chain_cycles(const Demand& demand, const Speeds& speed);

/// The time of a launch with these totals: about the largest of its bounds.
Timing time_of(const Demand& demand, const Spread& spread, const DeviceProfile& device);

/// The time of a launch that did nothing but move `bytes` to or from DRAM.
double streaming_seconds(double bytes, const DeviceProfile& device);

/// The way that a copy's bytes take.
enum class Route : std::uint8_t {
  pinned,    ///< Over the link, to or from pinned memory.
  pageable,  ///< The same through the driver's staging buffer, which depends much on the host.
  on_device,
  memset,
};

/// The time of a copy or a memset.
double copy_seconds(double bytes, Route route, const DeviceProfile& device);

}  // namespace membook::time_model
