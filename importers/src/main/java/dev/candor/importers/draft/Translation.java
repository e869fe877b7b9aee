package dev.candor.importers.draft;

import dev.candor.importers.source.Note;
import dev.candor.model.config.Config;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.JobFile;
import java.util.List;
import java.util.function.Consumer;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.NonPrintableStyle;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** A file of Candor's that its own reader has accepted, and where it differs from the original. */
public record Translation(String yaml, List<Note> notes) {
  private static final DumpSettings STYLE =
      DumpSettings.builder()
          // This schema quotes every text that would be read as nothing, such as ~.
          .setSchema(new CoreSchema())
          .setDefaultFlowStyle(FlowStyle.AUTO)
          .setNonPrintableStyle(NonPrintableStyle.ESCAPE)
          .setDereferenceAliases(true)
          .setSplitLines(false)
          .build();

  public static Translation ofConfig(Entries config, List<Note> notes) {
    return checked(config, notes, Config::parse, "configuration");
  }

  public static Translation ofJobs(Entries jobs, List<Note> notes) {
    return checked(jobs, notes, JobFile::parse, "job");
  }

  private static Translation checked(
      Entries file, List<Note> notes, Consumer<String> reader, String kind) {
    String yaml = new Dump(STYLE).dumpToString(file.plain());
    try {
      reader.accept(yaml);
    } catch (InvalidInput fault) {
      // Its line is one of a text that the user never sees.
      throw new InvalidInput(0, "it makes no valid " + kind + ": " + fault.getMessage());
    }
    return new Translation(yaml, List.copyOf(notes));
  }
}
