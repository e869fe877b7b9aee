package dev.candor.server.http;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.history.History;
import dev.candor.model.text.Json;
import dev.candor.model.time.ClockSteps;
import java.time.Instant;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** Gives the moments in an answer the names that the wall clock had for them. */
final class WallClockTimes {
  private static final JsonMapper MAPPER =
      Json.MAPPER
          .rebuild()
          .addModule(new SimpleModule().addSerializer(Instant.class, new Namer()))
          .build();

  private WallClockTimes() {}

  /** As a tree of JSON. */
  static JsonNode of(Object answer, ClockSteps steps) {
    return writer(answer, steps).valueToTree(answer);
  }

  static ObjectWriter writer(Object answer, ClockSteps steps) {
    return MAPPER
        .writer()
        .withAttribute(ClockSteps.class, steps)
        // A replay takes every duration from the moments.
        .withAttribute(History.class, answer instanceof History history ? history.until() : null);
  }

  private static final class Namer extends ValueSerializer<Instant> {
    @Override
    public void serialize(Instant moment, JsonGenerator json, SerializationContext context) {
      // A record's moments are all named as of its end, since clients subtract them.
      Instant seenAt =
          switch (json.currentValue()) {
            case JobView job -> job.endedAt();
            case AttemptView attempt -> attempt.endedAt();
            case JobView.Waiting _ -> null;
            case null, default ->
                context.getAttribute(History.class) instanceof Instant until ? until : moment;
          };
      ClockSteps steps = (ClockSteps) context.getAttribute(ClockSteps.class);
      long name =
          steps.name(
              moment.toEpochMilli(), seenAt == null ? Long.MAX_VALUE : seenAt.toEpochMilli());
      json.writeString(Instant.ofEpochMilli(name).toString());
    }
  }
}
