package dev.candor.slurm.step;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the steps of one job hold. Each srun keeps a lock on the file of its own, so what it held is
 * free when it ends, however it does.
 */
final class Ledger implements AutoCloseable {
  private static final String HELD = ".held";

  /** What is left on one node. */
  record Room(int cpus, List<Integer> gpus) {}

  private final Allocation allocation;
  private @Nullable FileChannel own;
  private int step = -1;

  Ledger(Allocation allocation) {
    this.allocation = allocation;
  }

  static List<Room> empty(Allocation allocation) {
    return IntStream.range(0, allocation.nodes().size())
        .mapToObj(
            node ->
                new Room(
                    allocation.cpus().get(node),
                    IntStream.range(0, allocation.gpus().get(node)).boxed().toList()))
        .toList();
  }

  /** Empty if the request must wait for other steps. */
  Optional<StepLayout> tryToHold(StepRequest request) throws IOException {
    try (FileChannel counter =
            FileChannel.open(
                allocation.spool().resolve("steps"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE);
        FileLock _ = counter.lock()) {
      Optional<StepLayout> layout = request.place(request.overlaps() ? empty(allocation) : free());
      if (layout.isPresent()) {
        // The file has a byte for each step so far.
        step = (int) counter.size();
        counter.write(ByteBuffer.allocate(1), step);
        if (!request.overlaps()) {
          hold(layout.get());
        }
      }
      return layout;
    }
  }

  private void hold(StepLayout layout) throws IOException {
    own =
        FileChannel.open(
            allocation.spool().resolve(step + HELD),
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.WRITE);
    var _ = own.lock();
    own.write(
        UTF_8.encode(
            layout.parts().stream()
                .map(
                    part ->
                        Stream.concat(Stream.of(part.node(), part.cpus()), part.gpus().stream())
                            .map(Object::toString)
                            .collect(Collectors.joining(" ")))
                .collect(Collectors.joining("\n"))));
  }

  private List<Room> free() throws IOException {
    List<Room> rooms = new ArrayList<>(empty(allocation));
    try (DirectoryStream<Path> files = Files.newDirectoryStream(allocation.spool(), "*" + HELD)) {
      for (Path file : files) {
        for (String line : isHeld(file) ? Files.readAllLines(file) : List.<String>of()) {
          List<Integer> held = Stream.of(line.split(" ", -1)).map(Integer::valueOf).toList();
          Room before = rooms.get(held.getFirst());
          rooms.set(
              held.getFirst(),
              new Room(
                  before.cpus() - held.get(1),
                  before.gpus().stream()
                      .filter(gpu -> !held.subList(2, held.size()).contains(gpu))
                      .toList()));
        }
      }
    }
    return rooms;
  }

  private static boolean isHeld(Path file) throws IOException {
    try (FileChannel other = FileChannel.open(file, StandardOpenOption.WRITE);
        FileLock lock = other.tryLock()) {
      if (lock != null) {
        Files.delete(file);
      }
      return lock == null;
    }
  }

  /** Its number, once it holds its room. */
  int step() {
    return step;
  }

  @Override
  public void close() throws IOException {
    if (own != null) {
      own.close();
    }
  }
}
