#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include <membook/model/rounding.hpp>
#include <tools/sim/caches/hardware.hpp>
#include <tools/sim/exec/block.hpp>
#include <tools/sim/exec/sampling.hpp>

namespace membook::sim {
namespace {

using time_model::at_once;
using time_model::Demand;
using time_model::LaunchEstimate;
using time_model::LineDemand;

constexpr std::uint64_t portion_instructions = 5'000'000;
constexpr std::uint64_t later_portions = 3;

auto key_of(const AccessTotals& row) {
  return std::tie(row.where.file, row.where.line, row.space, row.op, row.width, row.spill,
                  row.revised);
}
auto key_of(const CallerTotals& row) { return std::tie(row.where.file, row.where.line); }
auto key_of(const LineActivity& row) { return std::tie(row.where.file, row.where.line); }
auto key_of(const FetchTotals& row) { return std::tie(row.where.file, row.where.line); }
auto key_of(const LineDemand& row) {
  return std::tie(row.where.file, row.where.line, row.space, row.spill);
}

auto counts_of(AccessTotals& row) {
  return std::array{&row.requests, &row.cost, &row.ideal, &row.lanes, &row.zero_copy_sectors};
}
auto counts_of(CallerTotals& row) { return std::array{&row.requests, &row.cost, &row.ideal}; }
auto counts_of(LineActivity& row) { return std::array{&row.instructions, &row.lanes}; }
auto counts_of(FetchTotals& row) {
  return std::array{&row.requests, &row.lanes, &row.zero_copy_sectors};
}
auto counts_of(LineDemand& row) {
  std::array<double*, time_model::demand_fields.size()> counts{};
  for (std::size_t i = 0; i < counts.size(); ++i)
    counts[i] = &(row.demand.*time_model::demand_fields[i].member);
  return counts;
}

/// Adds `rows`, each count `weight` times, to those of the same line and kind in `totals`.
template <typename Row>
void add_rows(std::vector<Row>& totals, std::vector<Row> rows, double weight) {
  for (Row& row : rows) {
    for (auto* count : counts_of(row)) *count = std::round(*count * weight);
    const auto place = std::ranges::find_if(
        totals, [&](const Row& total) { return key_of(total) == key_of(row); });
    if constexpr (requires { row.callers; }) {
      Row& sum = place == totals.end() ? row : *place;
      add_rows(sum.callers, std::exchange(row.callers, {}), weight);
    }
    if (place == totals.end()) {
      totals.push_back(row);
      continue;
    }
    const auto more = counts_of(row);
    for (std::size_t i = 0; i < more.size(); ++i) *counts_of(*place)[i] += *more[i];
  }
  std::ranges::stable_sort(totals, {},
                           [](const Row& row) { return std::tie(row.where.file, row.where.line); });
}

void add_scaled(LaunchResult& total, LaunchResult part, double weight) {
  add_rows(total.accesses, std::move(part.accesses), weight);
  add_rows(total.replaced_accesses, std::move(part.replaced_accesses), weight);
  add_rows(total.activity, std::move(part.activity), weight);
  add_rows(total.fetches, std::move(part.fetches), weight);
  add_rows(total.estimate->lines, std::move(part.estimate->lines), weight);
  total.estimate->distinct_bytes += weight * part.estimate->distinct_bytes;
  total.estimate->spread.queued_atomics += weight * part.estimate->spread.queued_atomics;
  total.instructions += std::llround(weight * part.instructions);
  total.writing_threads += std::llround(weight * part.writing_threads);
  total.reachable_bytes = std::max(total.reachable_bytes, part.reachable_bytes);
  total.printed += part.printed;
}

/// The part of a line's demand that no cache changes.
double volume_of(const Demand& demand) {
  return demand.l1_read_bytes + demand.l2_write_bytes + sector_bytes * demand.l2_atomics;
}

/// Gives each line the hit rates that it had in `wave`, if it was reached there.
void take_hit_rates(LaunchEstimate& total, const LaunchEstimate& wave) {
  for (LineDemand& line : total.lines) {
    const auto seen = std::ranges::find_if(
        wave.lines, [&](const LineDemand& other) { return key_of(other) == key_of(line); });
    if (seen == wave.lines.end() || volume_of(seen->demand) == 0) continue;
    const double scale = volume_of(line.demand) / volume_of(seen->demand);
    for (const auto member :
         {&Demand::l1_waits, &Demand::l2_waits, &Demand::dram_waits, &Demand::l2_read_bytes,
          &Demand::l2_read_requests, &Demand::dram_read_bytes, &Demand::dram_rows}) {
      line.demand.*member = scale * seen->demand.*member;
    }
  }
}

/// Whether a block may wait for an earlier one, which then must not be left out.
bool may_wait_for_others(const Code& code) {
  return std::ranges::any_of(code.instructions, [](const Instruction& instruction) {
    return instruction.polls && instruction.strength != Strength::plain &&
           instruction.addressing != Addressing::shared;
  });
}

class Sampler {
 public:
  Sampler(const LaunchRequest& launch, const std::function<Sampled(const Portion&)>& run,
          Sampled first)
      : launch_(launch),
        run_(run),
        clusters_(volume(clusters_of(launch))),
        wave_(std::clamp<std::uint64_t>(
            std::uint64_t(launch.sm_count) * launch.blocks_per_sm / volume(launch.cluster), 1,
            clusters_)),
        first_(first.clusters),
        total_(std::move(first.result)),
        spread_(total_.estimate->spread) {}

  /// The first blocks stand for all.
  LaunchResult from_first_blocks() {
    add_scaled(total_, total_, (clusters_ - first_) / static_cast<double>(first_));
    return finish();
  }

  LaunchResult from_all_over() {
    const bool short_blocks = 2 * first_ >= wave_ && clusters_ >= 2 * later_portions * wave_;
    const std::uint64_t stretch = (clusters_ - first_) / later_portions;
    const std::uint64_t size = std::min(
        stretch, short_blocks ? round_up(first_, wave_) : divide_up(first_, later_portions));
    const double weight = static_cast<double>(clusters_ - first_) / (later_portions * size);
    for (std::uint64_t i = 0; i < later_portions; ++i) {
      const Sampled part =
          run_({.first = first_ + i * stretch + (stretch - size) / 2, .clusters = size});
      if (i == later_portions / 2) spread_ = part.result.estimate->spread;
      add_scaled(total_, part.result, weight);
    }
    if (!short_blocks) start_a_wave();
    return finish();
  }

 private:
  void start_a_wave() {
    const Portion start{.clusters = wave_, .allowance = 2 * portion_instructions / wave_};
    LaunchEstimate wave = *run_(start).result.estimate;
    // Data that all fits in the L2 is there for most waves, as it now is for a second.
    if (clusters_ > wave_ && total_.reachable_bytes <= launch_.hardware->device().l2_bytes)
      wave = *run_(start).result.estimate;
    take_hit_rates(*total_.estimate, wave);
    spread_ = wave.spread;
  }

  LaunchResult finish() {
    LaunchEstimate& estimate = *total_.estimate;
    const auto blocks = static_cast<double>(volume(launch_.grid));
    const double seats = static_cast<double>(wave_) * volume(launch_.cluster);
    estimate.spread.blocks = blocks;
    estimate.spread.busy_sms = spread_.busy_sms * at_once(blocks, launch_.sm_count) /
                               at_once(spread_.blocks, launch_.sm_count);
    estimate.spread.concurrent_warps =
        spread_.concurrent_warps * at_once(blocks, seats) / at_once(spread_.blocks, seats);
    estimate.distinct_bytes = std::min(estimate.distinct_bytes, total_.reachable_bytes);
    estimate.demand = {};
    for (const LineDemand& line : estimate.lines) estimate.demand += line.demand;
    estimate.timing = time_of(estimate.demand, estimate.spread, launch_.hardware->device());
    estimate.sampled = true;
    return std::move(total_);
  }

  const LaunchRequest& launch_;
  const std::function<Sampled(const Portion&)>& run_;
  std::uint64_t clusters_;
  std::uint64_t wave_;
  std::uint64_t first_;
  LaunchResult total_;
  time_model::Spread spread_;  // Of the portion that is most like the launch's middle.
};

}  // namespace

LaunchResult sample(const Code& code, const LaunchRequest& launch,
                    const std::function<Sampled(const Portion&)>& run) {
  if (launch.cooperative) return run({}).result;
  Sampled first = run({.enough = portion_instructions});
  if (first.clusters == volume(clusters_of(launch))) return std::move(first.result);
  Sampler sampler(launch, run, std::move(first));
  return may_wait_for_others(code) ? sampler.from_first_blocks() : sampler.from_all_over();
}

}  // namespace membook::sim
