package dev.candor.kubernetes.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.candor.kubernetes.objects.Item;
import dev.candor.kubernetes.objects.KubeJson;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JavaType;

/**
 * All objects of one kind, listed and then watched on a thread of its own. After any failure it
 * asks for the changes that it missed, and then lists again.
 */
public final class Watch<T extends Item> {
  /** Hears of everything in order, while the watch holds this listener's lock. */
  public interface Listener {
    /** An object has come or changed, or with {@code gone}, this was its last known state. */
    void changed(Item item, boolean gone);

    /** It has caught up, or with a cause, has lost touch. */
    void standing(Watch<?> watch, @Nullable String trouble);
  }

  private record Page<T>(Position metadata, List<T> items) {}

  private record Position(String resourceVersion, @JsonProperty("continue") String next) {}

  private record Change<T>(String type, T object) {}

  /** Kubernetes has this group from 1.34 on. */
  static final String DEVICES = "/apis/resource.k8s.io/v1/";

  private static final Logger LOG = LoggerFactory.getLogger(Watch.class);
  private static final int PAGE = 2_000;

  /** The API server ends each watch after so long, well before a silence counts as a failure. */
  private static final Duration ROUND = Duration.ofSeconds(45);

  private static final Duration REPLAY = Duration.ofSeconds(1);
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;
  private static final long UNDEFINED_PAUSE_MILLIS = 30_000;

  private final Api api;
  private final String path;
  private final JavaType pageType;
  private final JavaType changeType;
  private final Listener listener;
  private final Map<String, T> items = new ConcurrentHashMap<>();
  private final Semaphore nudges = new Semaphore(0);
  private final Thread thread;
  private volatile boolean closed;
  private volatile boolean undefined;

  /** The version to go on from. */
  private @Nullable String place;

  public Watch(Api api, String path, Class<T> type, Listener listener) {
    this.api = api;
    this.path = path;
    this.pageType = KubeJson.MAPPER.getTypeFactory().constructParametricType(Page.class, type);
    this.changeType = KubeJson.MAPPER.getTypeFactory().constructParametricType(Change.class, type);
    this.listener = listener;
    this.thread = Thread.ofPlatform().name("candor-watch-" + kind()).daemon().unstarted(this::run);
  }

  public String kind() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  public void start() {
    thread.start();
  }

  /** By {@link Meta#key}. */
  public Optional<T> find(String key) {
    return Optional.ofNullable(items.get(key));
  }

  public Collection<T> all() {
    return items.values();
  }

  /** Has it look again soon, if the cluster did not have this kind when it last looked. */
  public void nudge() {
    if (undefined) {
      nudges.release();
    }
  }

  public void close() {
    closed = true;
    thread.interrupt();
  }

  private void run() {
    long pause = FIRST_PAUSE_MILLIS;
    try {
      while (!closed) {
        long began = System.nanoTime();
        try {
          follow();
        } catch (IOException | JacksonException failure) {
          failed(failure);
        } catch (RuntimeException fault) {
          if (closed) {
            return;
          }
          LOG.error("a fault in Candor, to be reported; listing the {} again", kind(), fault);
          failed(fault);
        }
        pause =
            System.nanoTime() - began > ROUND.toNanos()
                ? FIRST_PAUSE_MILLIS
                : Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
        Thread.sleep(Duration.ofMillis(pause));
        if (undefined) {
          var _ = nudges.tryAcquire(UNDEFINED_PAUSE_MILLIS, TimeUnit.MILLISECONDS);
          nudges.drainPermits();
          pause = FIRST_PAUSE_MILLIS;
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** A kind that only some clusters have simply has no objects. */
  private void failed(Exception failure) {
    if (failure instanceof Api.Failed || failure instanceof RuntimeException) {
      place = null; // The same would only happen there again.
    }
    undefined =
        (path.contains(".x-k8s.io/") || path.startsWith(DEVICES))
            && failure instanceof Api.Failed failed
            && failed.status() == Answer.NOT_FOUND;
    if (undefined) {
      replace(List.of());
    } else if (!closed) {
      synchronized (listener) {
        listener.standing(this, Api.describe(failure));
      }
    }
  }

  /** Returns when the API server has forgotten the place, which is no trouble. */
  private void follow() throws IOException {
    // Of a pod that has ended and been deleted meanwhile, a list would show only that it is gone.
    if (place != null) {
      watch(REPLAY);
    }
    place = list();
    while (place != null && !closed) {
      watch(ROUND);
    }
    synchronized (listener) {
      listener.standing(this, "");
    }
  }

  private String list() throws IOException {
    List<T> all = new ArrayList<>();
    Position position = new Position("", "");
    do {
      try (InputStream body =
          api.get(
              path
                  + "?limit="
                  + PAGE
                  + "&continue="
                  + URLEncoder.encode(position.next(), StandardCharsets.UTF_8))) {
        Page<T> page = KubeJson.MAPPER.readValue(body, pageType);
        all.addAll(page.items());
        position = page.metadata();
      }
    } while (!position.next().isEmpty());
    undefined = false;
    replace(all);
    return position.resourceVersion();
  }

  private void replace(List<T> all) {
    Set<String> uids = all.stream().map(item -> item.metadata().uid()).collect(Collectors.toSet());
    synchronized (listener) {
      List.copyOf(items.values()).stream()
          .filter(old -> !uids.contains(old.metadata().uid()))
          .forEach(old -> apply(old, true));
      for (T item : all) {
        T old = items.get(item.metadata().key());
        if (old == null
            || !old.metadata().resourceVersion().equals(item.metadata().resourceVersion())) {
          apply(item, false);
        }
      }
      listener.standing(this, null);
    }
  }

  private void watch(Duration time) throws IOException {
    String query =
        "?watch=1&allowWatchBookmarks=true&timeoutSeconds=%s&resourceVersion=%s"
            .formatted(time.toSeconds(), place);
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(api.get(path + query), StandardCharsets.UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.startsWith("{\"type\":\"ERROR\"")) {
          place = null;
          return;
        }
        Change<T> change = KubeJson.MAPPER.readValue(line, changeType);
        place = change.object().metadata().resourceVersion();
        if (!change.type().equals("BOOKMARK")) {
          synchronized (listener) {
            apply(change.object(), change.type().equals("DELETED"));
          }
        }
      }
    }
  }

  private void apply(T item, boolean gone) {
    if (gone) {
      items.remove(item.metadata().key());
    } else {
      items.put(item.metadata().key(), item);
    }
    listener.changed(item, gone);
  }
}
