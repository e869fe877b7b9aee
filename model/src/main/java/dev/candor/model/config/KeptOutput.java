package dev.candor.model.config;

import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import java.util.List;

/**
 * How many bytes of ended attempts' output the store keeps.
 *
 * @param perStream of the end of each stream of each attempt
 */
public record KeptOutput(long perStream, long total) {
  public static final KeptOutput DEFAULT = new KeptOutput(1L << 20, 4L << 30);

  /** A stream's end is held in memory whole, and stored in one transaction. */
  private static final long LARGEST_PER_STREAM = 16L << 20;

  static KeptOutput read(Value value) {
    Fields fields = new Fields(value, List.of("per_stream", "total"));
    long perStream = fields.get("per_stream").map(KeptOutput::bytes).orElse(DEFAULT.perStream);
    if (perStream > LARGEST_PER_STREAM) {
      throw fields
          .require("per_stream")
          .invalid("must be at most 16Mi; a job's `output` writes more to a file");
    }
    return new KeptOutput(
        perStream, fields.get("total").map(KeptOutput::bytes).orElse(DEFAULT.total));
  }

  private static long bytes(Value value) {
    return value.as(text -> Quantities.parse(Resources.MEMORY, text));
  }
}
