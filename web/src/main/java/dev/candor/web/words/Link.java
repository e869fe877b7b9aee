package dev.candor.web.words;

import dev.candor.model.job.JobId;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An address on this site, with its parameters escaped. */
public record Link(String path, SortedMap<String, String> parameters) {
  public static Link to(String path) {
    return new Link(path, new TreeMap<>());
  }

  public static String job(String id) {
    return "/jobs/" + escape(id);
  }

  /** A node's name may hold a slash, so it is no part of the path. */
  public static String node(String name, @Nullable String cluster) {
    return to("/node").with("name", name).with("cluster", cluster).toString();
  }

  public static String queue(String name, @Nullable String cluster) {
    return to("/queues").with("queue", name).with("cluster", cluster).toString();
  }

  public static String user(String name) {
    return to("/jobs").with("user", name).toString();
  }

  /** The cluster that a job's id names, if it is a federation's. */
  public static @Nullable String clusterOf(String job) {
    return JobId.parse(job).map(JobId::cluster).orElse(null);
  }

  /** Sets a parameter, or with null removes it. */
  public Link with(String name, @Nullable Object value) {
    SortedMap<String, String> changed = new TreeMap<>(parameters);
    changed.compute(name, (_, _) -> Objects.toString(value, null));
    return new Link(path, changed);
  }

  public Link at(String otherPath) {
    return new Link(otherPath, parameters);
  }

  public String query() {
    return parameters.entrySet().stream()
        .map(parameter -> escape(parameter.getKey()) + "=" + escape(parameter.getValue()))
        .collect(Collectors.joining("&"));
  }

  private static String escape(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }

  @Override
  public String toString() {
    return parameters.isEmpty() ? path : path + "?" + query();
  }
}
