package dev.candor.importers.yarn;

import dev.candor.importers.draft.QueueDraft;
import dev.candor.importers.source.Setting;
import dev.candor.model.document.InvalidInput;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One queue's properties, and the queue that it becomes.
 *
 * @param path as the properties spell it, from "root"
 */
record YarnQueue(Setting file, String path, QueueDraft draft, List<YarnQueue> children) {
  static YarnQueue tree(Setting file) {
    YarnQueue root = read(file, "root", QueueDraft.root());
    if (root.isLeaf()) {
      throw new InvalidInput(0, "yarn.scheduler.capacity.root.queues names no queue");
    }
    return root;
  }

  private static YarnQueue read(Setting file, String path, QueueDraft draft) {
    List<YarnQueue> children = new ArrayList<>();
    file.exactly(path + ".queues")
        .ifPresent(
            list ->
                words(list)
                    .forEach(
                        name ->
                            children.add(read(file, path + "." + name, draft.add(list, name)))));
    return new YarnQueue(file, path, draft, children);
  }

  /** Takes a list with commas between. */
  static List<String> words(Setting list) {
    return Arrays.stream(list.text().split(","))
        .map(String::strip)
        .filter(word -> !word.isEmpty())
        .toList();
  }

  Optional<Setting> get(String key) {
    return file.exactly(path + "." + key);
  }

  boolean isLeaf() {
    return children.isEmpty();
  }

  Stream<YarnQueue> subtree() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(YarnQueue::subtree));
  }

  /** Those of its switches that are on and let YARN make queues beneath it. */
  List<Setting> creationSwitches() {
    return Stream.of("auto-create-child-queue.enabled", "auto-queue-creation-v2.enabled")
        .flatMap(key -> get(key).stream())
        .filter(Setting::truth)
        .toList();
  }
}
