package dev.candor.importers;

import static dev.candor.importers.Trials.fixture;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.importers.ducc.DuccImport;
import dev.candor.importers.nomad.NomadImport;
import dev.candor.importers.slurm.SacctLog;
import dev.candor.importers.slurm.SlurmConfImport;
import dev.candor.importers.yarn.YarnImport;
import dev.candor.importers.yunikorn.YuniKornImport;
import dev.candor.model.document.Document;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A file gives the same result however an editor has saved it. */
class SavedFormsTest {
  private static final Map<String, Function<String, Object>> READERS =
      Map.of(
          "capacity-scheduler.xml", YarnImport::translate,
          "queues.yaml", YuniKornImport::translate,
          "ducc/ducc.classes",
              text ->
                  DuccImport.translate(
                      text,
                      name ->
                          Trials.beside("ducc/" + name).map(other -> other.replace("\n", " \r\n"))),
          "nomad.json", NomadImport::translate,
          "slurm.conf", text -> SlurmConfImport.translate(text, _ -> Optional.empty()),
          "sacct.txt", SacctLog::parse);

  static Set<String> names() {
    return new TreeSet<>(READERS.keySet());
  }

  @ParameterizedTest
  @MethodSource("names")
  void lineEndsMarksAndBlanksChangeNothing(String name) {
    String text = fixture(name);
    Function<String, Object> reader = READERS.get(name);
    assertThat(
            List.of(
                text.replace("\n", "\r\n").getBytes(UTF_8),
                ("\uFEFF" + text).getBytes(UTF_8),
                text.getBytes(UTF_16),
                (text.replace("\n", "  \n") + "\n \n").getBytes(UTF_8),
                text.strip().getBytes(UTF_8)))
        .map(bytes -> reader.apply(Document.decode(bytes)))
        .containsOnly(reader.apply(text));
  }

  @Test
  void aNoBreakSpaceInXmlIsASpace() {
    String text = fixture("capacity-scheduler.xml");
    assertThat(YarnImport.translate(text.replace("web, lab", "web,\u00A0lab")))
        .isEqualTo(YarnImport.translate(text));
  }

  @Test
  void jsonMayBeIndentedWithTabs() {
    String text = fixture("nomad.json");
    assertThat(NomadImport.translate(text.replace("  ", "\t")))
        .isEqualTo(NomadImport.translate(text));
  }
}
