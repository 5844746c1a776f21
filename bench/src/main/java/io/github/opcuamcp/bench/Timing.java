package io.github.opcuamcp.bench;

import java.util.Arrays;
import java.util.stream.Stream;

/** Times pieces of work in turn, so that a drift of the machine meets them all alike. */
final class Timing {
  static final int ROUNDS = 9;

  /** Something to time. It should check its own result. */
  @FunctionalInterface
  interface Work {
    void run() throws Exception;
  }

  private Timing() {}

  /** The median milliseconds of each piece of work, after some rounds that are not counted. */
  static double[] medians(int warmUps, int rounds, Work... works) throws Exception {
    double[][] millis = new double[works.length][rounds];
    for (int round = -warmUps; round < rounds; round++) {
      for (int i = 0; i < works.length; i++) {
        long start = System.nanoTime();
        works[i].run();
        if (round >= 0) {
          millis[i][round] = (System.nanoTime() - start) / 1e6;
        }
      }
    }
    return Stream.of(millis).mapToDouble(Timing::median).toArray();
  }

  static double median(double[] values) {
    return Arrays.stream(values).sorted().skip(values.length / 2).findFirst().orElseThrow();
  }
}
