package io.github.opcuamcp.history.internal.timeline;

import java.math.BigInteger;

/** Arithmetic on samples that stays exact for 64-bit integers. */
public final class Numbers {
  private static final double EXACT_BELOW = 0x1p53;

  private Numbers() {}

  public static int compare(Number a, Number b) {
    double x = a.doubleValue();
    double y = b.doubleValue();
    if (x == y && Math.abs(x) >= EXACT_BELOW && isInteger(a) && isInteger(b)) {
      return integer(a).compareTo(integer(b));
    }
    return x < y ? -1 : x > y ? 1 : 0;
  }

  /** {@code a - b}: a Long if both are integers and it fits, else a Double. */
  public static Number difference(Number a, Number b) {
    if (isInteger(a) && isInteger(b)) {
      BigInteger difference = integer(a).subtract(integer(b));
      if (difference.bitLength() < Long.SIZE) {
        return difference.longValue();
      }
    }
    return a.doubleValue() - b.doubleValue();
  }

  private static boolean isInteger(Number number) {
    return !(number instanceof Double || number instanceof Float);
  }

  private static BigInteger integer(Number number) {
    return new BigInteger(number.toString());
  }
}
