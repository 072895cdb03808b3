#include <gmock/gmock.h>

#include <membook/host/process.hpp>
#include <tools/figures/page.hpp>
#include <tools/figures/tests/checkout.hpp>
#include <tools/judge/standard.hpp>

namespace membook::figures {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

const std::string page = "chapters/05-tiles/README.md";
const std::string results = "docs/results/h100/05-tiles.json";

class Pages : public testing::Test, protected Checkout {
 protected:
  Words run(Mode mode, const std::string& name = page) {
    Pass pass(root(), mode);
    return process_page(pass, name).problems;
  }

  /// Refreshes a new page. It must be stale before, and afterwards be fresh and stay as it is.
  std::string refreshed(std::string_view text, const std::string& name = page) {
    write(name, text);
    EXPECT_THAT(run(Mode::check, name), Not(IsEmpty()));
    EXPECT_EQ(read(name), text);
    EXPECT_THAT(run(Mode::refresh, name), IsEmpty());
    std::string once = read(name);
    EXPECT_THAT(run(Mode::check, name), IsEmpty());
    EXPECT_THAT(run(Mode::refresh, name), IsEmpty());
    EXPECT_EQ(read(name), once);
    return once;
  }
};

TEST_F(Pages, AGainIsShownOnlyBesideTheCodeThatWasTimed) {
  add_exercise();
  const std::string code = check::code_fingerprint(root(), {"pad-tile", "05-tiles"});
  write("docs/results/h100/exercises/pad-tile.json", exercise_file(200, code));
  write("docs/results/h200/exercises/pad-tile.json", exercise_file(110, code));
  EXPECT_THAT(refreshed("<!-- gain pad-tile -->\n"),
              AllOf(HasSubstr("H100: 10.0 ms to 5.00 ms, **2.00×**."),
                    HasSubstr("**1.10×** (the claim of at least 1.3×: does not hold)")));
  write("solutions/05-tiles/pad-tile.cu", "// Explained.\nint  solution;\n");
  EXPECT_THAT(run(Mode::check), IsEmpty());
  write("solutions/05-tiles/pad-tile.cu", "int other;\n");
  EXPECT_THAT(run(Mode::check), ElementsAre(HasSubstr("has changed since it was timed")));
}

TEST_F(Pages, FigureComesBeforeItsCommentAndFollowsTheResults) {
  EXPECT_EQ(refreshed("{{copy/fast}}, or\n({{copy/slow time}}–{{copy/fast\nover copy/slow}}).\n"),
            "800 GB/s<!--=copy/fast-->, or\n(2.50 ms<!--=copy/slow time-->–"
            "2.00×<!--=copy/fast over copy/slow-->).\n");
  write(results, result_file(398.4));
  EXPECT_THAT(run(Mode::check),
              ElementsAre(StartsWith(page + ":1: the page says 800 GB/s, but the results say 398"),
                          StartsWith(page + ":2: the page says 2.00×")));
  run(Mode::refresh);
  EXPECT_EQ(read(page),
            "398 GB/s<!--=copy/fast-->, or\n(2.50 ms<!--=copy/slow time-->–"
            "0.996×<!--=copy/fast over copy/slow-->).\n");
}

TEST_F(Pages, EveryFormOfFigure) {
  write("docs/results/h200/05-tiles.json", result_file(950, "Test H200"));
  const std::map<std::string, std::string> figures{
      {"copy/fast percent", "80%"},      {"stride/8 sectors", "32"},
      {"copy/slow of copy/fast", "50%"}, {"stride/8 over stride/1 sectors", "8.00×"},
      {"claim gain", "2.00×"},           {"context l2_bytes", "50 MiB"},
      {"context gpu", "Test H100"},      {"context peak_bytes_per_second", "1000 GB/s"},
      {"@h200 copy/fast", "950 GB/s"}};
  for (const auto& [source, figure] : figures) {
    EXPECT_EQ(refreshed("In 2024, {{@5 " + source + "}}", "README.md"),
              fmt::format("In 2024, {}<!--=@5 {}-->", figure, source));
  }
}

TEST_F(Pages, RangeAndTableCoverEveryRunThatIsKept) {
  write("docs/results/h100/runs/05-tiles/1.json",
        replaced(result_file(99), R"("format")",
                 R"("host_cpu": "Slow CPU", "host_l3_bytes": "1048576", "format")"));
  write("docs/results/h200/05-tiles.json", result_file(950, "Test H200"));
  EXPECT_EQ(refreshed("{{lowest copy/fast}} to {{highest copy/fast over copy/slow}}, or "
                      "{{@h100 highest copy/fast}}"),
            "99 GB/s<!--=lowest copy/fast--> to 2.38×<!--=highest copy/fast over copy/slow-->, or "
            "800 GB/s<!--=@h100 highest copy/fast-->");
  EXPECT_THAT(refreshed("<!-- runs\ncopy/fast = Fast\n-->\n"),
              HasSubstr("| GPU | Host | Its L3 | Fast |\n| --- | --- | --: | --: |\n"
                        "| Test H100 | – | – | 800 GB/s |\n"
                        "| Test H100 | Slow CPU | 1 MiB | 99 GB/s |\n"
                        "| Test H200 | – | – | 950 GB/s |\n"));
}

TEST_F(Pages, RunThatLeftABenchmarkOutHasNoFigureForIt) {
  write("docs/results/h100/runs/05-tiles/1.json", replaced(result_file(99), "copy/slow", "other"));
  EXPECT_EQ(refreshed("{{lowest copy/fast over copy/slow}}"),
            "2.00×<!--=lowest copy/fast over copy/slow-->");
  EXPECT_THAT(refreshed("<!-- runs\ncopy/fast\ncopy/slow\n-->\n"),
              HasSubstr("| 800 GB/s | 400 GB/s |\n| Test H100 | – | – | 99 GB/s | – |\n"));
}

TEST_F(Pages, ListsPartOfAFileThatHasNoRegions) {
  write("docs/report.txt", "banner\n  first  \n    second\n  third\n");
  EXPECT_THAT(refreshed("<!-- listing docs/report.txt\nfrom: first\nto: second\n-->\n"),
              HasSubstr("```text\nfirst\n  second\n```\n"));
}

TEST_F(Pages, LeavesCodeAndNotesAlone) {
  write(page,
        "`{{a}}` and ``<!-- b ` -->``\n\n  ````md\n```\n{{c}}\n<!-- d -->\n  ````\n"
        "<!-- note: {{e}} -->\n\\{{f}}\n");
  EXPECT_THAT(run(Mode::check), IsEmpty());
}

TEST_F(Pages, ListingIsCutDedentedAndLinked) {
  const std::string source =
      "void f() {\r\n  // [a]\r\n  one();\r\n  // [b]\r\n#pragma unroll\r\n    two({{1}});\r\n"
      "  // [/b]\r\n  // [/a]\r\n  hidden();\r\n  // [a]\r\n  three();\r\n  // [/a]\r\n}\r\n";
  write("chapters/05-tiles/kernels/k.cu", source);
  EXPECT_EQ(refreshed("<!-- listing kernels/k.cu a -->\nMy text.\n"),
            "<!-- listing kernels/k.cu a -->\n```cuda\none();\n#pragma unroll\n  two({{1}});\n"
            "// ...\nthree();\n```\n<sub>From [kernels/k.cu](kernels/k.cu)</sub>\n\n"
            "<!-- end -->\nMy text.\n");
  write("chapters/05-tiles/kernels/k.cu", replaced(source, "hidden", "other"));
  EXPECT_THAT(run(Mode::check), IsEmpty());
  write("chapters/05-tiles/kernels/k.cu", replaced(source, "three", "four"));
  EXPECT_THAT(run(Mode::check), ElementsAre(HasSubstr("'listing' is out of date")));
}

TEST_F(Pages, NewMarkerKeepsTheTextUpToTheNextBlock) {
  const std::string later = "\nMy text.\n\n" + refreshed("<!-- claims -->\n");
  EXPECT_THAT(refreshed("<!-- table copy/* -->\n" + later), testing::EndsWith(later));
}

TEST_F(Pages, ShowsPartOfARecordedOutput) {
  write("docs/results/h100/05-tiles/demo.txt", "banner\nfirst row\nsecond row\nend\n");
  EXPECT_THAT(refreshed("<!-- output demo\nfrom: first\nto: second\n-->\n"),
              HasSubstr("```console\n$ ./book run 05 demo\n...\nfirst row\nsecond row\n...\n```\n"
                        "<sub>Recorded on the H100</sub>"));
}

TEST_F(Pages, TranscriptRunsAgainOnlyWhenSomethingChanged) {
  write_script("book", "echo >> runs; echo \"$MEMBOOK_DEVICE $PWD/$2\"; cat \"$2\"; exit 1");
  write("a.cu", "one\n");
  const std::string text = refreshed("<!-- transcript ./book sim a.cu -->\n");
  EXPECT_THAT(text, HasSubstr("$ ./book sim a.cu\nsim a.cu\none\n"));
  EXPECT_EQ(read("runs").size(), 1);

  write(page, replaced(text, "one", "edited"));
  EXPECT_THAT(run(Mode::check), Not(IsEmpty()));
  write(page, text);
  write("a.cu", "two\n");
  EXPECT_THAT(run(Mode::check), Not(IsEmpty()));
  EXPECT_EQ(read("runs").size(), 1);
  run(Mode::refresh);
  EXPECT_THAT(read(page), HasSubstr("two"));
  run(Mode::rerun);
  EXPECT_EQ(read("runs").size(), 3);
}

TEST_F(Pages, VerifyingFindsATranscriptThatTheToolsNowWordOtherwise) {
  write_script("book", "echo 32 sectors");
  const std::string text = refreshed("<!-- transcript ./book sim a.cu -->\n");
  EXPECT_THAT(run(Mode::verify), IsEmpty());

  write_script("book", "echo 31 sectors");
  EXPECT_THAT(run(Mode::check), IsEmpty());
  EXPECT_THAT(testing::PrintToString(run(Mode::verify)),
              AllOf(HasSubstr("page: 32 sectors"), HasSubstr("now:  31 sectors")));
  EXPECT_EQ(read(page), text);
}

TEST_F(Pages, StartingFileIsShownAsTheReaderChecksIt) {
  write_script("book", R"(echo "${4##*/}:20"; echo "Checked $4."; exit 1)");
  const std::string check = "./book check tile --file chapters/05-tiles/tests/tile/";
  EXPECT_THAT(refreshed("<!-- transcript " + check + "start.cu -->\n"),
              HasSubstr("$ ./book check tile\ntile.cu:20\nChecked exercises/05-tiles/tile.cu.\n"));
  EXPECT_THAT(refreshed("<!-- transcript " + check + "racy.cu -->\n"),
              HasSubstr("$ " + check + "racy.cu\nracy.cu:20\n"));
}

TEST_F(Pages, TranscriptShowsWhatTheCompilerReports) {
  if (!find_program("nvcc")) GTEST_SKIP() << "nvcc is not on the PATH";
  write("a.ptx",
        ".version 8.0\n.target sm_90\n.address_size 64\n.visible .entry idle() { ret; }\n");
  EXPECT_THAT(refreshed("<!-- transcript nvcc -arch=sm_90 -res-usage -cubin a.ptx -->\n"),
              testing::AllOf(HasSubstr("Function properties for idle"),
                             testing::Not(HasSubstr("Compile time"))));
}

TEST_F(Pages, TablesHaveTheChosenRowsAndColumns) {
  EXPECT_THAT(refreshed("<!-- table\nheading: Step\ncopy/fast = A | B\nstride/* = Every *\n"
                        "columns: rate | sectors | over copy/slow = Gain\n-->\n"),
              HasSubstr("| Step | Bandwidth | Sectors | Gain |\n| --- | --: | --: | --: |\n"
                        "| A \\| B | 800 GB/s | – | 2.00× |\n| Every 1 | 900 GB/s | 4 | 2.25× |\n"
                        "| Every 8 | 100 GB/s | 32 | 0.25× |\n\n<sub>Measured on the Test H100"));
  EXPECT_THAT(refreshed("<!-- table */fast\ncolumns: */slow time = Before\n-->\n"),
              HasSubstr("| copy | 2.50 ms |"));
  EXPECT_THAT(refreshed("<!-- claims -->\n"),
              HasSubstr("| Fast is faster<br><sub>Not on a laptop.</sub> | 2.00× | holds |"));
}

TEST_F(Pages, PlotsAreDrawnAndDriftWithTheirData) {
  if (!find_program("gnuplot")) GTEST_SKIP() << "gnuplot is not installed";
  EXPECT_THAT(refreshed("<!-- bars a\ntitle: Gain\ncopy/fast = It's `echo run` & <b>\n"
                        "peer: copy/slow\n-->\n"
                        "<!-- lines b\ntitle: Loss\nx: KiB = Size\nlog: x y\nstride/*\n"
                        "predicted: stride/* 1/sectors = Model\nmark: 4KiB = L1\n-->\n"),
              AllOf(HasSubstr("![Gain](figures/a.svg)"), HasSubstr("![Loss](figures/b.svg)")));
  EXPECT_THAT(read("chapters/05-tiles/figures/a.svg"),
              AllOf(HasSubstr("It's `echo run` &amp; &lt;b>"), HasSubstr("800 GB/s"),
                    HasSubstr("peak 1000 GB/s"), HasSubstr("Test H100")));
  EXPECT_THAT(read("chapters/05-tiles/figures/b.svg"),
              AllOf(HasSubstr("8 KiB"), HasSubstr("Model")));
  write(results, result_file(810));
  EXPECT_THAT(run(Mode::check), ElementsAre(HasSubstr("'bars' is out of date")));
}

TEST_F(Pages, AnExplorerDriftsWithItsPictureAndWithItsData) {
  EXPECT_THAT(refreshed("<!-- explorer pages\ntitle: Turns\n-->\n"),
              HasSubstr("![Turns](figures/explore-pages.svg)"));
  for (const std::string suffix : {".svg", ".json"}) {
    const std::string file = "chapters/05-tiles/figures/explore-pages" + suffix;
    const std::string fresh = read(file);
    write(file, replaced(fresh, "fault", "fold"));
    EXPECT_THAT(run(Mode::check), ElementsAre(HasSubstr("'explorer' is out of date")));
    run(Mode::refresh);
    EXPECT_EQ(read(file), fresh);
  }
}

TEST_F(Pages, TheReportOfTheRecordedGpusDriftsWithTheirResults) {
  EXPECT_THAT(refreshed("<!-- report\ntitle: Cards\n-->\n", "docs/a.md"),
              HasSubstr("[Cards](results/index.html)"));
  EXPECT_THAT(read("docs/results/index.html"), HasSubstr("800 GB/s"));
  write(results, result_file(810));
  EXPECT_THAT(run(Mode::check, "docs/a.md"), ElementsAre(HasSubstr("'report' is out of date")));
}

TEST_F(Pages, AMistakeIsNamedWithItsLineAndLosesNothing) {
  write("chapters/05-tiles/k.cu", "// [open]\nx\n");
  write("chapters/05-tiles/figures/drawn.svg", "<svg/>");
  write_script("book", "echo no such file >&2; exit 2");
  const std::map<std::string, std::string> mistakes{
      {"{{copy/fsat}}", "Did you mean copy/fast?"},
      {"{{copy/fast cycles}}", "does not measure cycles"},
      {"{{@t4 copy/fast}}", "tools/figures/record docs/results/t4 05-tiles"},
      {"{{@t4 lowest copy/fast}}", "no run of 05-tiles"},
      {"{{lowest copy/fsat}}", "Did you mean copy/fast?"},
      {"<!-- runs -->", "no columns"},
      {"1.{{copy/fast}}", "put a space"},
      {"{{copy/fast", "never closed"},
      {"<!--=copy/fast--> starts a line", "just before its comment"},
      {"<!-- listng k.cu -->", "no kind of marker"},
      {"Text <!-- claims -->", "lines to itself"},
      {"<!-- listing gone.cu -->\n```\nold\n```\n<!-- end -->", "no file gone.cu"},
      {"<!-- listing k.cu open -->", "// [/open]"},
      {"<!-- claims -->\nMy text.\n<!-- end -->", "would be lost"},
      {"<!-- end -->", "closes nothing"},
      {"<!-- table copy/*\ncolumn: time\n-->", "'column: time' means nothing"},
      {"<!-- table copy/*\ncolumns: cycles\n-->", "no row measures"},
      {"<!-- transcript ./book sim gone.cu -->", "no such file"},
      {"<!-- transcript ./book check tile -->", "--file"},
      {"<!-- explorer bnaks\ntitle: T\n-->", "There are banks, levels"},
      {"<!-- explorer banks -->", "title: ..."},
      {"<!-- bars drawn\ntitle: T\ncopy/*\n-->", "another figure"},
      {"<!-- lines a\ntitle: T\nx: X\ncopy/*\n-->", "must stand for a number"}};
  for (const auto& [text, cause] : mistakes) {
    write(page, "{{copy/slow}}\n\n" + text + "\n");
    EXPECT_THAT(run(Mode::refresh),
                ElementsAre(AllOf(StartsWith(page + ":3: "), HasSubstr(cause))));
    EXPECT_EQ(read(page), "400 GB/s<!--=copy/slow-->\n\n" + text + "\n");
  }
}

}  // namespace
}  // namespace membook::figures
