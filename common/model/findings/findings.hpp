/// @file
/// Why a launch or a run takes longer than it need, and how much time is at stake. These are the
/// rules alone: advice.hpp has the words.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <membook/model/device_profile.hpp>
#include <membook/model/report.hpp>

namespace membook::time_model {

/// A kind of waste. Where a comment names a number, that is the finding's `amount`.
enum class Cause : std::uint8_t {
  uncoalesced,
  bank_conflicts,
  constants_apart,
  narrow_loads,
  zero_copy,       ///< The bytes that cross the link.
  global_atomics,  ///< The updates that the line makes.
  shared_atomics,  ///< The lanes that update one word together.
  spills,          ///< The bytes that they move.
  parameter_copy,  ///< Likewise.
  local_array,     ///< Likewise.
  tiny_blocks,
  divergence,  ///< The lanes that are active at the line, on average.
  imbalance,   ///< The slowest warp's time, over the average.
  few_blocks,
  low_occupancy,
  few_loads_in_flight,
  short_blocks,
  global_rereads,  ///< How often a byte is loaded.
  shared_rereads,  ///< Likewise.

  page_faults,       ///< The faults. This and the next three are findings of a whole run.
  pinned_as_device,  ///< The bytes that kernels use over the link.
  hidden_free,       ///< The calls.
  full_kernels,      ///< The launches that take turns.

  warp_products,  ///< Of a launch again: `mma` is its limit, on a GPU that has `wgmma`.
};

/// How many kinds there are.
inline constexpr int cause_count = static_cast<int>(Cause::warp_products) + 1;

/// Whether a waste costs time.
enum class Weight : std::uint8_t {
  costly,
  next,      ///< It will, once the findings before it are cured.
  absorbed,  ///< No: the L1 serves most of the extra sectors.
  slight,    ///< No: something else takes far longer.
};

/// One kind of waste, and where it is.
struct Finding {
  Cause cause = Cause::uncoalesced;
  SourceLine where;                    ///< Unknown if the launch's shape is to blame.
  std::optional<AccessTotals> access;  ///< The access at that line, if one is to blame.
  double amount = 0;                   ///< See Cause.
  Weight weight = Weight::costly;
  double seconds = 0;            ///< What the estimate would lose with the cure. 0 if unknown.
  std::vector<SourceLine> also;  ///< Other lines with the same waste, which `seconds` covers.
  std::string kernel;            ///< In a finding of a run, the short name of the kernel concerned.

  /// Whether it is worth curing.
  [[nodiscard]] bool matters() const { return weight <= Weight::next; }
};

/// The launch that is estimated to take longest, or null if none has an estimate.
const Launch* slowest_launch(const Report& report);

/// The line of an estimated launch that has the most of `measure`. Unknown if it has no lines.
SourceLine line_with_most(const Launch& launch,
                          const std::function<double(const LineDemand&)>& measure);

/// The findings of a launch: those that matter, with the most time at stake first, and then the
/// harmless ones. A launch without an estimate has none.
std::vector<Finding> findings_of(const Launch& launch, const DeviceProfile& device);

/// The findings that no one launch can show, and that no launch's estimate includes.
std::vector<Finding> findings_of(const Report& report, const DeviceProfile& device);

}  // namespace membook::time_model
