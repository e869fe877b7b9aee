package dev.candor.kubernetes.objects;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Kubernetes' dialect of JSON, which leaves out all that is empty. */
public final class KubeJson {
  public static final JsonMapper MAPPER = create();

  private KubeJson() {}

  private static JsonMapper create() {
    JsonMapper.Builder builder =
        JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);
    for (Class<?> type : List.of(List.class, Map.class, String.class)) {
      builder.withConfigOverride(
          type,
          override ->
              override.setNullHandling(JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.SKIP)));
    }
    return builder.build();
  }
}
