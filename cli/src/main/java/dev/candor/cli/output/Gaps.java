package dev.candor.cli.output;

import dev.candor.cli.command.Context;
import dev.candor.client.LogStream;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;

/** Output that cannot be had. It is told on stderr, so that stdout holds only the task's. */
public final class Gaps {
  private Gaps() {}

  public static void tell(
      Context context, String job, int task, OutputStreamName stream, LogStream rest) {
    context.warn(
        "%s of the %s of job %s, task %s is left out here, because %s"
            .formatted(
                Quantities.format(Resources.MEMORY, rest.dropped()),
                stream.code(),
                job,
                task,
                rest.droppedBecause()));
  }
}
