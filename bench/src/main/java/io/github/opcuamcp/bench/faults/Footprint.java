package io.github.opcuamcp.bench.faults;

import io.github.opcuamcp.testkit.HostProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What the host's process holds. Linux only; the heap is measured after a full collection. */
record Footprint(long threads, long descriptors, long heapKilobytes) {
  static Footprint of(Process process) throws IOException {
    String pid = Long.toString(process.pid());
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    // The histogram collects first, and counts only what is alive.
    String total =
        HostProcess.run(List.of(jcmd, pid, "GC.class_histogram"), "")
            .out()
            .lines()
            .filter(line -> line.startsWith("Total"))
            .findFirst()
            .orElseThrow();
    return new Footprint(
        count(pid, "task"), count(pid, "fd"), Long.parseLong(total.split("\\s+")[2]) / 1024);
  }

  private static long count(String pid, String folder) throws IOException {
    try (Stream<Path> entries = Files.list(Path.of("/proc", pid, folder))) {
      return entries.count();
    }
  }

  /**
   * Allows for pool threads that come and go, and for what classes loaded on an error path keep.
   */
  boolean isBackAt(Footprint start) {
    return threads <= start.threads + 3
        && descriptors <= start.descriptors + 1
        && heapKilobytes <= start.heapKilobytes + 3072;
  }

  @Override
  public String toString() {
    return threads + " threads, " + descriptors + " descriptors, " + heapKilobytes + " kB heap";
  }
}
