package dev.candor.agent.gpu;

import dev.candor.agent.program.Program;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks NVIDIA's driver for its devices. */
final class NvidiaSmi {
  private static final Logger LOG = LoggerFactory.getLogger(NvidiaSmi.class);

  /** Warnings about a device's health come on stdout too, between these lines. */
  private static final Pattern LINE =
      Pattern.compile("(\\d{1,4})(?:, *(GPU-[^,]*))?(?:, *([ -~]{0,100}))?");

  private NvidiaSmi() {}

  static List<Device> devices(Program program, Duration patience) {
    try {
      String answer = program.run(patience, "--query-gpu=index,uuid,name", "--format=csv,noheader");
      List<Device> devices =
          answer
              .lines()
              .map(line -> LINE.matcher(line.strip()))
              .filter(Matcher::matches)
              .map(line -> new Device(line.group(1), text(line, 2), text(line, 3)))
              .toList();
      if (devices.isEmpty() && !answer.isBlank()) {
        throw new IOException("nvidia-smi answered " + Words.quote(answer.strip()));
      }
      return devices;
    } catch (IOException e) {
      LOG.warn("detected no GPUs, since {}; mend that and restart the agent", e.getMessage());
      return List.of();
    }
  }

  private static String text(Matcher line, int group) {
    return Objects.requireNonNullElse(line.group(group), "");
  }
}
