package dev.candor.store;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.protocol.OutputStreamName;
import java.util.Map;

/** The ends of an attempt's streams, as this node gave them. */
public record OutputCopy(AttemptId attempt, String node, Map<OutputStreamName, StreamEnd> streams) {
  public int bytes() {
    return streams.values().stream().mapToInt(stream -> stream.bytes().length).sum();
  }
}
