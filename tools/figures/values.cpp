#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include <membook/results/figure_text.hpp>
#include <tools/figures/values.hpp>

namespace membook::figures {
namespace {

std::string context_text(const Results& results, const std::string& key) {
  if (!results.context.contains(key)) {
    fail(
        "the results' context has no '{}'. It has gpu, compute_capability, driver, toolkit, "
        "peak_bytes_per_second and l2_bytes",
        key);
  }
  const auto number = results.context_number(key);
  const bool has_unit = number && key.find("bytes") != std::string::npos;
  return has_unit ? counter_text(key, *number) : results.context.at(key);
}

std::string claim_text(const Scope& scope, const std::string& name) {
  const ClaimJudgement judgement = judge(select_claims(scope, {name}).front(), scope.results());
  if (judgement.figure.empty()) fail("the claim '{}' has no figure. {}", name, judgement.note);
  return judgement.figure;
}

/// A number, and how it is shown.
struct Figure {
  double value = 0;
  std::string text;
};

/// `A over B` or `A of B`, in speed or in the quantity that follows.
Figure comparison(const Scope& scope, const Words& words) {
  const Measurement& above = scope.benchmark(words[0]);
  const Measurement& below = scope.benchmark(words[2]);
  const double ratio = words.size() == 3
                           ? ratio_of(above, below).value
                           : Quantity(words[3]).of(above) / Quantity(words[3]).of(below);
  if (!std::isfinite(ratio)) fail("{} measured zero, so there is no ratio", below.name);
  return {ratio, words[1] == "over" ? ratio_text(ratio) : number_text(100 * ratio) + "%"};
}

/// A quantity of one benchmark, or a comparison of two.
Figure measured(const Scope& scope, const Words& words) {
  if ((words.size() == 3 || words.size() == 4) && (words[1] == "over" || words[1] == "of")) {
    return comparison(scope, words);
  }
  if (words.empty() || words.size() > 2) {
    fail(
        "'{}' is no figure. Write BENCHMARK, BENCHMARK QUANTITY, A over B, A of B, claim NAME or "
        "context KEY",
        fmt::join(words, " "));
  }
  const Measurement& measurement = scope.benchmark(words[0]);
  const Quantity quantity = words.size() == 2 ? Quantity(words[1]) : Quantity(measurement);
  const double value = quantity.of(measurement);
  return {value, quantity.text(value)};
}

/// `lowest FIGURE` or `highest FIGURE`, among all the runs that are kept and timed it.
std::string extreme_text(const Scope& scope, const Words& words) {
  const Words figure(words.begin() + 1, words.end());
  std::vector<Figure> figures;
  for (const Scope& run : scope.runs()) {
    if (!run.left_out(figure)) figures.push_back(measured(run, figure));
  }
  const auto [lowest, highest] = std::ranges::minmax(figures, {}, &Figure::value);
  return words[0] == "lowest" ? lowest.text : highest.text;
}

}  // namespace

Quantity::Quantity(const std::string& word) {
  static const std::map<std::string, std::string> counters{{"time", "seconds"},
                                                           {"rate", "bytes_per_second"},
                                                           {"percent", "percent_of_peak"},
                                                           {"size", "bytes"}};
  name_ = counters.contains(word) ? counters.at(word) : word;
}

Quantity::Quantity(const Measurement& measurement)
    : Quantity(measurement.bytes_per_second() ? "rate" : "time") {}

std::optional<double> Quantity::find(const Measurement& measurement) const {
  return name_ == "seconds" ? measurement.seconds.median : measurement.counter(name_);
}

double Quantity::of(const Measurement& measurement) const {
  if (const auto value = find(measurement)) return *value;
  Words known{"time"};
  for (const auto& [name, value] : measurement.counters) known.push_back(name);
  fail("{} does not measure {}. It has: {}", measurement.name, name_, fmt::join(known, ", "));
}

std::string Quantity::text(double value) const { return counter_text(name_, value); }

std::string Quantity::heading() const {
  static const std::map<std::string, std::string> headings{
      {"seconds", "Time"}, {"bytes_per_second", "Bandwidth"}, {"percent_of_peak", "Share of peak"}};
  if (headings.contains(name_)) return headings.at(name_);
  std::string heading = replaced(name_, "_", " ");
  heading[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(heading[0])));
  return heading;
}

std::vector<Claim> select_claims(const Scope& scope, const Words& names) {
  std::vector<Claim> all = read_claims(claims_file(scope.pass().root, scope.chapter()));
  if (names.empty()) return all;
  std::vector<Claim> selected;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(all, name, &Claim::name);
    if (found == all.end()) fail("the claims.json of {} has no claim '{}'", scope.chapter(), name);
    selected.push_back(*found);
  }
  return selected;
}

std::string evaluate(const Scope& outer, Words words) {
  const Scope scope = outer.narrowed(words);
  if (words.size() == 2 && words[0] == "context") return context_text(scope.results(), words[1]);
  if (words.size() == 2 && words[0] == "claim") return claim_text(scope, words[1]);
  if (words.size() == 2 && words[1] == "label") return scope.benchmark(words[0]).label;
  if (words.size() > 1 && (words[0] == "lowest" || words[0] == "highest")) {
    return extreme_text(scope, words);
  }
  return measured(scope, words).text;
}

}  // namespace membook::figures
