package dev.candor.slurm.mpi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Serves PMI-1, by which the ranks of MPICH and its kin exchange their addresses. */
public final class PmiServer implements AutoCloseable {
  /** A rank's id is its secret. So many wrong ones are no accident, and shut the door. */
  private static final int MOST_WRONG_IDS = 16;

  private static final int LONGEST_LINE = 1 << 17;
  private static final Duration FOR_GREETING = Duration.ofSeconds(30);

  private final ServerSocket listener;
  private final IntConsumer onAbort;
  private final List<Integer> ids;
  private final Map<Integer, Integer> ranksById = new HashMap<>();
  private final Map<String, String> values = new ConcurrentHashMap<>();
  private final CyclicBarrier barrier;
  private final AtomicInteger wrongIds = new AtomicInteger();

  /**
   * Starts to serve.
   *
   * @param nodes the number of each rank's node, from 0
   * @param onAbort is given the exit code of a rank that calls MPI_Abort, and 0 for one that dies
   *     amid MPI
   */
  public PmiServer(ServerSocket listener, List<Integer> nodes, IntConsumer onAbort) {
    this.listener = listener;
    this.onAbort = onAbort;
    ids =
        new SecureRandom()
            .ints(1, Integer.MAX_VALUE)
            .distinct()
            .limit(nodes.size())
            .boxed()
            .toList();
    IntStream.range(0, ids.size()).forEach(rank -> ranksById.put(ids.get(rank), rank));
    barrier = new CyclicBarrier(ids.size());
    values.put("PMI_process_mapping", mapping(nodes));
    Thread.startVirtualThread(this::accept);
  }

  /** Blocks of a first node, a count of nodes, and the ranks on each. They repeat for the rest. */
  static String mapping(List<Integer> nodes) {
    int period =
        IntStream.rangeClosed(1, nodes.size())
            .filter(
                length ->
                    IntStream.range(length, nodes.size())
                        .allMatch(rank -> nodes.get(rank).equals(nodes.get(rank - length))))
            .findFirst()
            .orElseThrow();
    List<int[]> blocks = new ArrayList<>();
    for (int at = 0; at < period; ) {
      int node = nodes.get(at);
      int first = at;
      while (at < period && nodes.get(at) == node) {
        at++;
      }
      int[] last = blocks.isEmpty() ? null : blocks.getLast();
      if (last != null && last[0] + last[1] == node && last[2] == at - first) {
        last[1]++;
      } else {
        blocks.add(new int[] {node, 1, at - first});
      }
    }
    return blocks.stream()
        .map(block -> "(%s,%s,%s)".formatted(block[0], block[1], block[2]))
        .collect(Collectors.joining(",", "(vector,", ")"));
  }

  /** What tells a rank the way here. The last makes Open MPI say that it would be rank 0 of 1. */
  public Map<String, String> variables(String address, int rank) {
    return Map.of(
        "PMI_PORT",
        address + ":" + listener.getLocalPort(),
        "PMI_ID",
        ids.get(rank).toString(),
        "PMI_CONTROL_PORT",
        "0");
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = listener.accept();
        Thread.startVirtualThread(() -> serve(socket));
      }
    } catch (IOException _) {
      // The step is over.
    }
  }

  private void serve(Socket socket) {
    boolean amidMpi = false;
    try (socket) {
      socket.setTcpNoDelay(true);
      socket.setSoTimeout((int) FOR_GREETING.toMillis());
      InputStream in = new BufferedInputStream(socket.getInputStream());
      String id = read(in).getOrDefault("pmiid", "");
      Integer rank = id.matches("\\d{1,10}") ? ranksById.get((int) Long.parseLong(id)) : null;
      if (rank == null) {
        if (!id.isEmpty() && wrongIds.incrementAndGet() == MOST_WRONG_IDS) {
          close();
        }
        return;
      }
      socket.setSoTimeout(0);
      String answer =
          "initack\ncmd=set size=%s\ncmd=set rank=%s\ncmd=set debug=0".formatted(ids.size(), rank);
      while (true) {
        socket.getOutputStream().write(("cmd=" + answer + "\n").getBytes(ISO_8859_1));
        Map<String, String> request = read(in);
        amidMpi = !List.of("finalize", "abort").contains(request.getOrDefault("cmd", ""));
        answer = answer(request);
      }
    } catch (IOException | BrokenBarrierException _) {
      // The others would wait for it for ever.
      if (amidMpi) {
        onAbort.accept(0);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private static Map<String, String> read(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0 || line.length() > LONGEST_LINE) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return Stream.of(line.toString().split(" ", -1))
        .map(word -> word.split("=", 2))
        .filter(pair -> pair.length == 2)
        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (first, _) -> first));
  }

  private String answer(Map<String, String> request)
      throws InterruptedException, BrokenBarrierException {
    String key = request.getOrDefault("key", "");
    return switch (request.getOrDefault("cmd", "")) {
      case "init" ->
          "response_to_init pmi_version=1 pmi_subversion=1 rc="
              + ("1".equals(request.get("pmi_version")) ? 0 : -1);
      case "get_maxes" -> "maxes rc=0 kvsname_max=256 keylen_max=64 vallen_max=1024";
      case "get_appnum" -> "appnum rc=0 appnum=0";
      case "get_my_kvsname" ->
          "my_kvsname rc=0 kvsname=kvs_"
              + listener.getLocalPort()
              + "_"
              + ProcessHandle.current().pid();
      case "get_universe_size" -> "universe_size rc=0 size=" + ids.size();
      case "put" -> {
        values.put(key, request.getOrDefault("value", ""));
        yield "put_result rc=0";
      }
      case "get" ->
          values.containsKey(key)
              ? "get_result rc=0 value=" + values.get(key)
              : "get_result rc=-1 msg=key_not_found value=unknown";
      case "barrier_in" -> {
        barrier.await();
        yield "barrier_out rc=0";
      }
      case "finalize" -> "finalize_ack rc=0";
      case "abort" -> {
        String code = request.getOrDefault("exitcode", "");
        onAbort.accept(code.matches("-?\\d{1,9}") ? Integer.parseInt(code) & 0xff : 1);
        yield "abort_ack rc=0";
      }
      default -> "error rc=-1 msg=unsupported_by_srun";
    };
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
