package dev.candor.kubernetes;

import dev.candor.model.text.Json;
import dev.candor.testkit.PrivateNode;
import java.util.List;
import java.util.StringJoiner;

/** A pod as a user would write it. All fields are the inside of a YAML flow mapping. */
final class Draft {
  private static final String WAIT = "trap 'exit 143' TERM; trap : USR1; sleep 3600 & wait; ";

  private final Plane plane;
  private final String name;
  private final StringJoiner labels = new StringJoiner(", ");
  private final StringJoiner annotations = new StringJoiner(", ");
  private final StringJoiner metadata = new StringJoiner(", ");
  private final StringJoiner spec = new StringJoiner(", ");
  private String container = "";
  private String image = PrivateNode.IMAGE;
  private List<String> command = List.of("sh", "-c", WAIT + "true");
  private String asked = "cpu: 1";
  private String scheduler = "candor";
  private String restartPolicy = "Never";

  Draft(Plane plane, String name) {
    this.plane = plane;
    this.name = name;
  }

  /** Given as limits, which the API server copies into requests. */
  Draft asks(String resources) {
    asked = resources;
    return this;
  }

  Draft labels(String fields) {
    labels.add(fields);
    return this;
  }

  Draft queue(String queue) {
    return labels("candor.dev/queue: " + queue);
  }

  Draft annotation(String key, String value) {
    annotations.add(key + ": " + Json.MAPPER.writeValueAsString(value));
    return this;
  }

  Draft metadata(String fields) {
    metadata.add(fields);
    return this;
  }

  Draft spec(String fields) {
    spec.add(fields);
    return this;
  }

  Draft container(String fields) {
    container = fields;
    return this;
  }

  Draft image(String name) {
    image = name;
    return this;
  }

  /** In place of one that waits for SIGTERM, or succeeds when it is told to go on. */
  Draft command(String... words) {
    command = List.of(words);
    return this;
  }

  Draft runs(String script) {
    return command("sh", "-c", script);
  }

  /** See {@link OnKubelet#tell}. */
  Draft onceTold(String script) {
    return runs(WAIT + script);
  }

  Draft restartsAlways() {
    restartPolicy = "Always";
    return this;
  }

  /** As another scheduler's, which has placed it. */
  Draft foreignOn(String node) {
    scheduler = "default-scheduler";
    return spec("nodeName: " + node);
  }

  /** Returns its name. */
  String create() {
    String path = Plane.pod(name);
    int slash = path.lastIndexOf('/');
    plane.create(
        path.substring(0, slash),
        """
        metadata: {name: %s, labels: {%s}, annotations: {%s}, %s},
        spec: {
          schedulerName: %s, restartPolicy: %s,
          containers: [{name: main, image: "%s", command: %s, resources: {limits: {%s}}, %s}], %s}
        """
            .formatted(
                path.substring(slash + 1),
                labels,
                annotations,
                metadata,
                scheduler,
                restartPolicy,
                image,
                Json.MAPPER.writeValueAsString(command),
                asked,
                container,
                spec));
    return name;
  }
}
