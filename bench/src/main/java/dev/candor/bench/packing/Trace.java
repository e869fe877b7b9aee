package dev.candor.bench.packing;

import dev.candor.cli.command.Failure;
import dev.candor.model.resource.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Alibaba's cluster-trace-gpu-v2023: what each node offers, and what each pod asks for. */
record Trace(List<Resources> nodes, List<Resources> pods) {
  static final String NODE_FILE = "openb_node_list_gpu_node.csv";
  static final String POD_FILE = "openb_pod_list_default.csv";

  private static final long MEBIBYTE = 1 << 20;
  private static final CSVFormat FORMAT =
      CSVFormat.DEFAULT
          .builder()
          .setHeader()
          .setIgnoreHeaderCase(true)
          .setTrim(true)
          .setAllowMissingColumnNames(true)
          .get();

  static Trace read(Path folder) {
    return new Trace(
        read(folder.resolve(NODE_FILE), row -> number(row, "gpu") * Resources.WHOLE),
        read(folder.resolve(POD_FILE), row -> number(row, "num_gpu") * number(row, "gpu_milli")));
  }

  static long gpu(List<Resources> all) {
    return all.stream().mapToLong(each -> each.get(Resources.GPU)).sum();
  }

  private static List<Resources> read(Path file, ToLongFunction<CSVRecord> gpu) {
    List<Resources> rows = new ArrayList<>();
    try (CSVParser parser = CSVParser.parse(file, StandardCharsets.UTF_8, FORMAT)) {
      for (CSVRecord row : parser) {
        // A spreadsheet's row of sums would pass for one huge node or pod.
        if (!row.stream().allMatch(String::isEmpty) && !row.get(0).matches("(?i)totals?")) {
          rows.add(
              Resources.of(
                      Map.of(
                          Resources.CPU, number(row, "cpu_milli"),
                          Resources.MEMORY, number(row, "memory_mib") * MEBIBYTE,
                          Resources.GPU, gpu.applyAsLong(row)))
                  .withoutZeros());
        }
      }
    } catch (IOException fault) {
      throw Failure.cannot("read", file.toString(), fault);
    } catch (IllegalArgumentException | UncheckedIOException fault) {
      throw new Failure("%s, row %d: %s".formatted(file, rows.size() + 1, fault.getMessage()));
    }
    if (gpu(rows) == 0) {
      throw new Failure(file + " names no GPU, so there is nothing to pack");
    }
    return rows;
  }

  private static long number(CSVRecord row, String column) {
    if (!row.isSet(column) || !row.get(column).matches("\\d{1,9}")) {
      throw new IllegalArgumentException(
          "expected a whole number under " + column + ", in columns that commas separate");
    }
    return Long.parseLong(row.get(column));
  }
}
