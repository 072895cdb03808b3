// The blocks that are tables: benchmarks, and claims.

#include <fmt/ranges.h>

#include <algorithm>

#include <tools/figures/blocks.hpp>
#include <tools/figures/values.hpp>

namespace membook::figures {
namespace {

constexpr const char* no_figure = "–";

std::string table_row(Words cells) {
  for (std::string& cell : cells) cell = replaced(cell, "|", "\\|");
  return fmt::format("| {} |\n", fmt::join(cells, " | "));
}

std::string caption(const std::set<std::string>& gpus) {
  return fmt::format("\n<sub>Measured on the {}</sub>\n", fmt::join(gpus, " and the "));
}

/// A column is an inline figure with the row's benchmark left out, such as `over copy/memcpy`.
class Column {
 public:
  explicit Column(std::string_view text) : item_(text) {}

  [[nodiscard]] std::string heading(const Scope& scope) const {
    if (!item_.label.empty()) return item_.label;
    Words words = item_.words;
    (void)scope.narrowed(words);
    return words.size() == 1 ? Quantity(words[0]).heading()
                             : fmt::format("Speed {}", fmt::join(words, " "));
  }

  /// Adds the GPU that the figure comes from to `gpus`.
  std::string cell(const Scope& row_scope, const Selected& row, std::set<std::string>& gpus) const {
    Words words = item_.words;
    const Scope scope = row_scope.narrowed(words);
    if (words.empty()) fail("a column is empty. Write, say, columns: time | rate = GB/s");
    // A column that starts with a pattern shows a relative of the row's benchmark.
    if (words[0].find('*') == std::string::npos) words.insert(words.begin(), row.measurement->name);
    for (std::string& word : words) word = replaced(word, "*", row.star);
    gpus.insert(scope.results().gpu);
    const bool lacking = words.size() == 2 && words[1] != "label" &&
                         !Quantity(words[1]).find(scope.benchmark(words[0]));
    return lacking ? no_figure : evaluate(scope, words);
  }

 private:
  Item item_;
};

/// A benchmark, and the scope that its row asked for.
struct Row {
  Scope scope;
  Selected selected;
};

std::vector<Row> rows_of(const Scope& scope, const Marker& marker) {
  Words texts = marker.words;
  for (const Marker::Line& line : marker.lines) {
    if (line.key.empty()) texts.push_back(line.text);
  }
  if (texts.empty()) fail("the table has no rows. Give each a line: BENCHMARK = Label");
  std::vector<Row> rows;
  for (const std::string& text : texts) {
    Item item(text);
    const Scope own = scope.narrowed(item.words);
    for (const Selected& selected : own.select(item)) rows.push_back({own, selected});
  }
  return rows;
}

std::vector<Column> columns_of(const Marker& marker, const Measurement& first) {
  std::vector<Column> columns;
  for (const Marker::Line& line : marker.lines) {
    if (line.key != "columns") continue;
    for (const std::string& text : split(line.text, '|')) columns.emplace_back(text);
  }
  if (!columns.empty()) return columns;
  for (const char* usual : {"time", "rate", "percent"}) {
    if (Quantity(usual).find(first)) columns.emplace_back(usual);
  }
  return columns;
}

}  // namespace

Block table(const Scope& scope, const Marker& marker) {
  const std::vector<Row> rows = rows_of(scope, marker);
  Words headings{marker.option("heading").value_or("Benchmark")};
  Words rule{"---"};
  std::vector<Words> cells;
  cells.reserve(rows.size());
  for (const Row& row : rows) cells.push_back({row.selected.label});

  std::set<std::string> gpus;
  for (const Column& column : columns_of(marker, *rows.front().selected.measurement)) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      cells[i].push_back(column.cell(rows[i].scope, rows[i].selected, gpus));
    }
    headings.push_back(column.heading(scope));
    rule.emplace_back("--:");
    if (std::ranges::all_of(cells, [](const Words& row) { return row.back() == no_figure; })) {
      fail("no row measures the column '{}'. Check the counter's name", headings.back());
    }
  }
  std::string body = table_row(headings) + table_row(rule);
  for (const Words& row : cells) body += table_row(row);
  return {body + caption(gpus)};
}

Block runs(const Scope& scope, const Marker& marker) {
  std::vector<Item> columns;
  columns.reserve(marker.lines.size());
  for (const Marker::Line& line : marker.lines) columns.emplace_back(line.text);
  if (columns.empty()) fail("the table has no columns. Give each a line: FIGURE = Heading");
  Words headings{"GPU", "Host", "Its L3"};
  Words rule{"---", "---", "--:"};
  for (const Item& column : columns) {
    headings.push_back(column.label.empty() ? fmt::format("{}", fmt::join(column.words, " "))
                                            : column.label);
    rule.emplace_back("--:");
  }
  std::string body = table_row(headings) + table_row(rule);
  for (const Scope& run : scope.runs()) {
    Words cells;
    for (const char* key : {"gpu", "host_cpu", "host_l3_bytes"}) {
      const bool known = run.results().context.contains(key);
      cells.push_back(known ? evaluate(run, {"context", key}) : no_figure);
    }
    for (const Item& column : columns) {
      cells.push_back(run.left_out(column.words) ? no_figure : evaluate(run, column.words));
    }
    body += table_row(cells);
  }
  return {body};
}

Block claims(const Scope& scope, const Marker& marker) {
  const Results& results = scope.results();
  std::string body = "| Claim | Measured | Verdict |\n| --- | --: | --- |\n";
  for (const Claim& claim : select_claims(scope, marker.words)) {
    const ClaimJudgement judgement = judge(claim, results);
    std::string says = claim.says;
    if (!claim.unless.empty()) says += fmt::format("<br><sub>{}</sub>", claim.unless);
    body += table_row({says, judgement.figure.empty() ? no_figure : judgement.figure,
                       std::string(to_string(judgement.verdict))});
  }
  return {body + caption({results.gpu})};
}

}  // namespace membook::figures
