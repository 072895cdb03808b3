#include <fmt/format.h>

#include <algorithm>

#include <membook/check/budget_result.hpp>
#include <membook/check/cache_budgets.hpp>
#include <membook/model/device_profile.hpp>
#include <membook/model/explain.hpp>
#include <membook/model/findings.hpp>
#include <membook/model/quantity.hpp>

namespace membook::check {
namespace {

using detail::budget_result;
using testing::AssertionResult;
using time_model::Demand;
using time_model::LaunchEstimate;
using time_model::slowest_launch;

AssertionResult nothing_estimated(const Report& report) {
  return budget_result(report, false, [] { return "No kernel ran, or its estimate is off."; });
}

void skip_for_want_of_batches() {
  GTEST_SKIP() << "Only the machine code shows which loads are issued together. Put the toolkit's "
                  "nvdisasm on the PATH.";
}

double l2_reads(const Demand& demand) { return demand.l2_read_requests; }

double long_waits(const Demand& demand) {
  return demand.l2_waits + demand.dram_waits + demand.link_waits;
}

double all_l2_reads(const Report& report) {
  double sum = 0;
  for (const Launch& launch : report.launches) sum += l2_reads(launch.estimate.value().demand);
  return sum;
}

/// The source line with the most of `measure`, quoted.
std::string quote_worst(const Launch& launch, double (*measure)(const Demand&)) {
  if (launch.estimate.value().lines.empty()) return "";
  const auto of_line = [&](const time_model::LineDemand& line) { return measure(line.demand); };
  return quote_line(time_model::line_with_most(launch, of_line)) + "\n";
}

}  // namespace

AssertionResult l2_reads_at_most(const Report& shorter, const Report& longer, ExtraWork extra,
                                 double limit) {
  const Launch* slowest = slowest_launch(longer);
  if (slowest == nullptr) return nothing_estimated(longer);
  const double each = (all_l2_reads(longer) - all_l2_reads(shorter)) / extra.count;
  return budget_result(longer, each <= limit, [&] {
    return fmt::format(
        "{}Loads miss the L1 and go to the L2 cache {:.0f} times in 100 {}; the budget is {:.0f}.",
        quote_worst(*slowest, l2_reads), 100 * each, extra.plural, 100 * limit);
  });
}

AssertionResult bytes_in_flight_at_least(const Report& report, double bytes) {
  const Launch* slowest = slowest_launch(report);
  if (slowest == nullptr) return nothing_estimated(report);
  const LaunchEstimate& estimate = *slowest->estimate;
  if (!estimate.from_machine_code) {
    skip_for_want_of_batches();
    return testing::AssertionSuccess();
  }
  const double per_wait =
      estimate.demand.l2_read_bytes / std::max(1.0, long_waits(estimate.demand));
  const double warps = estimate.spread.concurrent_warps / find_profile(report.device).sm_count;
  return budget_result(report, per_wait * warps >= bytes, [&] {
    const auto size = [](double amount) { return format_size(amount, Kilo::binary); };
    return fmt::format(
        "{}{} is limited by latency: an SM has {} of loads in flight, and the goal is {}.\nOn "
        "average it runs {:.2g} warps, and each stops to wait after asking for {}.",
        quote_worst(*slowest, long_waits), short_kernel_name(slowest->kernel),
        size(per_wait * warps), size(bytes), warps, size(per_wait));
  });
}

}  // namespace membook::check
