package dev.candor.importers;

import static dev.candor.importers.Trials.assertRefused;
import static dev.candor.importers.Trials.fixture;
import static dev.candor.importers.Trials.notes;
import static dev.candor.importers.Trials.queue;
import static dev.candor.importers.Trials.running;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.importers.draft.Translation;
import dev.candor.importers.source.Note;
import dev.candor.importers.yunikorn.YuniKornImport;
import dev.candor.model.config.Config;
import dev.candor.model.config.PlacementRule;
import dev.candor.model.resource.Resources;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class YuniKornImportTest {
  private static final String NODES = "{name: n, count: 8, resources: {cpu: 10}}";

  private final String text = fixture("queues.yaml");
  private final Translation site = YuniKornImport.translate(text);

  private static Translation of(String queues) {
    return YuniKornImport.translate("partitions: [{name: default, queues: [" + queues + "]}]");
  }

  @Test
  void queuesShareByTheirGuaranteesAndStopAtTheirLimits() {
    String etl = "name: e, user: cron, count: 200";
    String renee = "name: r, user: renée, count: 200";
    assertThat(running(site, NODES, etl, renee)).isEqualTo(Map.of("e", 60, "r", 20));
    assertThat(running(site, NODES, etl)).isEqualTo(Map.of("e", 70));
    assertThat(running(site, NODES, renee, "name: b, user: bob, count: 200"))
        .isEqualTo(Map.of("r", 25, "b", 5));
  }

  @Test
  void aLimitByNameReplacesTheGeneralOneWhole() {
    assertThat(
            running(
                site,
                NODES,
                "name: r1, user: renée",
                "name: r2, user: renée",
                "name: b1, user: bob",
                "name: b2, user: bob"))
        .containsOnlyKeys("r1", "r2", "b1");
  }

  @Test
  void unitsAreThoseOfKubernetes() {
    assertThat(queue(site, "etl").guarantee().amounts())
        .isEqualTo(Resources.parse("cpu=30,memory=60000000000"));
    assertThat(queue(site, "etl").limit().resources().amounts())
        .isEqualTo(Resources.parse("cpu=70,gpu=2"));
    assertThat(queue(site, "people").guarantee().amounts())
        .isEqualTo(Resources.parse("cpu=10,memory=20Gi"));
    assertThat(Config.parse(site.yaml()).preemptionAfter()).hasSeconds(90);
    assertThat(queue(site, "etl.hourly").terms().preemptible()).isFalse();
  }

  @Test
  void bareNumbersTooSmallForBytesAreThoseOfBeforeVersionOne() {
    assertThat(
            queue(of("{name: a, resources: {max: {memory: 8000, vcore: 4000}}}"), "a")
                .limit()
                .resources()
                .amounts())
        .isEqualTo(Resources.parse("cpu=4,memory=8000000000"));
    assertThat(
            queue(of("{name: a, resources: {max: {memory: 8000000000, vcore: 4}}}"), "a")
                .limit()
                .resources()
                .amounts())
        .isEqualTo(Resources.parse("cpu=4,memory=8000000000"));
  }

  @Test
  void allThatDiffersIsListed() {
    assertThat(notes(site))
        .map(note -> note.replace("partitions[default].", "").replace("queues[root].", ""))
        .containsExactly(
            "8 placementrules[user] APPROXIMATED",
            "20 queues[etl].properties.preemption.delay APPROXIMATED",
            "26 queues[etl].queues[hourly].properties.priority.offset DROPPED",
            "28 queues[people].parent APPROXIMATED",
            "38 queues[people].limits[3] APPROXIMATED");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"kind: ConfigMap\ndata:\n", "embedAdmissionController:\nyunikornDefaults:\n"})
  void aWrapperChangesOnlyTheLines(String head) {
    Translation wrapped =
        YuniKornImport.translate(head + "  log.level: INFO\n  queues.yaml: |\n" + text.indent(4));
    assertThat(wrapped.yaml()).isEqualTo(site.yaml());
    assertThat(wrapped.notes()).map(Note::line).containsExactly(3, 12, 24, 30, 32, 42);
  }

  @Test
  void theLimitsOfTheRootComeDownAndTheTighterWins() {
    Translation tree =
        of(
            "{name: root, submitacl: '*', limits: [{users: [ann], maxresources: {vcore: 4}}], queues: [{name: a, limits: [{users: ['*'], maxresources: {vcore: 6}}]}]}");
    assertThat(
            running(
                tree,
                NODES,
                "name: a, queue: a, user: ann, count: 9",
                "name: b, queue: a, user: bob, count: 9"))
        .isEqualTo(Map.of("a", 4, "b", 6));
  }

  @Test
  void aRuleThatWouldCatchMoreThanItDidIsLeftOut() {
    Translation filtered =
        YuniKornImport.translate(
            "partitions: [{name: default, queues: [{name: 'a:b', submitacl: ' staff'}], placementrules: [{name: fixed, value: 'a:b', filter: {groups: ['st.*']}}, {name: fixed, value: 'a:b', filter: {groups: [staff]}}]}]");
    assertThat(Config.parse(filtered.yaml()).placement())
        .map(PlacementRule::users)
        .containsExactly(List.of("@staff"));
  }

  @Test
  void aLimitOnPodsAndARuleThatOverrodeTheNamedQueueAreListed() {
    Translation job =
        YuniKornImport.translate(
            "partitions: [{name: default, queues: [{name: a, submitacl: '*', resources: {max: {pods: 5}}}], placementrules: [{name: fixed, value: a}]}]");
    assertThat(notes(job))
        .containsExactly(
            "1 partitions[default].queues[a].resources.max.pods DROPPED",
            "1 partitions[default].placementrules APPROXIMATED");
  }

  @Test
  void refusesWithTheCause() {
    assertRefused(
        () -> of("{name: a, properties: {preemption.policy: disable}}"),
        "did you mean \"disabled\"");
    assertRefused(() -> YuniKornImport.translate("queues: {}"), "found neither \"partitions\"");
    assertRefused(
        () -> of("{name: a, resources: {max: {memory: 500m}}}"),
        "\"500m\" is not an amount of memory");
    assertRefused(
        () -> of("{name: a, resources: {guaranteed: {vcore: 9}, max: {vcore: 2}}}"),
        "queue a is guaranteed 9 CPUs, above the max of 2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
"""
{name: a}                          | ''
{name: a, submitacl: ''}           | ''
{name: a, submitacl: "ann,*"}      | ann
{name: a, submitacl: "ann, staff"} | ann @staff
{name: a, submitacl: " staff"}     | @staff
{name: a, adminacl: "ann,bob"}     | ann bob
""")
  void anImportAdmitsNobodyWhomYuniKornDidNot(String leaf, String admitted) {
    Translation imported =
        YuniKornImport.translate(
            "partitions: [{name: default, queues: [{name: root, queues: [%s]}]}]".formatted(leaf));
    assertThat(String.join(" ", queue(imported, "a").terms().submitters())).isEqualTo(admitted);
  }
}
