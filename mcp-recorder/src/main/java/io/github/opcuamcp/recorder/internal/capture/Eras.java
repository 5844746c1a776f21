package io.github.opcuamcp.recorder.internal.capture;

import io.github.opcuamcp.core.signal.Ticks;
import io.github.opcuamcp.recorder.internal.store.Era;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;

/**
 * Follows the host's clock from step to step. Rows are always filed by the present clock. Once that
 * is known to be right, because it agrees with the server's or has come back to where it was, the
 * eras in which it was wrong get a shift that puts their rows where they belong.
 */
final class Eras {
  private static final long TOLERANCE = 3 * Ticks.PER_SECOND;

  /**
   * A smaller difference between two clocks may have grown by drift, which no one shift corrects.
   */
  private static final long MINUTE = 60 * Ticks.PER_SECOND;

  private static final int KEPT = 20;

  private Eras() {}

  /**
   * The eras once recording starts again; the last is the present one.
   *
   * @param seen the step that this process saw since it last recorded, if it saw any
   * @param skew how far the server's clock is ahead now
   * @param lastSkew how far it was ahead when rows were last stored
   * @param ahead how far the newest row lies in the future
   */
  static List<Era> next(
      List<Era> known, OptionalLong seen, Optional<Long> skew, long lastSkew, long ahead) {
    List<Era> eras =
        new ArrayList<>(known.isEmpty() ? List.of(new Era(0, 0, Optional.of(lastSkew), 0)) : known);
    Era last = eras.get(eras.size() - 1);
    long step = seen.orElseGet(() -> unseenStep(eras, skew, lastSkew, ahead));
    if (Math.abs(step) <= TOLERANCE
        && ahead <= TOLERANCE
        && Math.abs(skew.orElse(0L) - last.skew().orElse(0L)) <= MINUTE) {
      return eras;
    }
    var present = new Era(last.id() + 1, last.offset() + step, skew, 0);
    correct(eras, present);
    eras.add(present);
    return List.copyOf(eras.subList(Math.max(0, eras.size() - KEPT), eras.size()));
  }

  /**
   * A changed skew may be the server's doing. It is the host's if rows lie ahead, or if it undoes a
   * step.
   */
  private static long unseenStep(List<Era> eras, Optional<Long> skew, long lastSkew, long ahead) {
    if (ahead > TOLERANCE) {
      return skew.map(now -> lastSkew - now).filter(step -> step < -TOLERANCE).orElse(-ahead);
    }
    if (eras.size() < 2 || skew.isEmpty()) {
      return 0;
    }
    Era last = eras.get(eras.size() - 1);
    Era before = eras.get(eras.size() - 2);
    return isAbout(before.skew(), skew.get()) && !isAbout(last.skew(), skew.get())
        ? before.offset() + before.shift() - last.offset()
        : 0;
  }

  private static void correct(List<Era> eras, Era present) {
    boolean agrees = isAbout(present.skew(), 0);
    ToLongFunction<Era> error = era -> present.offset() - era.offset() - era.shift();
    boolean returned = eras.stream().anyMatch(era -> Math.abs(error.applyAsLong(era)) <= TOLERANCE);
    for (int i = eras.size() - 1;
        i >= 0 && Math.abs(error.applyAsLong(eras.get(i))) > TOLERANCE;
        i--) {
      Era era = eras.get(i);
      long shift = present.offset() - era.offset();
      boolean byServer = agrees && Math.abs(shift) > MINUTE && isAbout(era.skew(), shift);
      // An era that was right by the server's clock is not moved for one that is not.
      boolean wasRight =
          era.skew().isPresent()
              && isAbout(era.skew(), era.shift())
              && !isAbout(present.skew(), era.skew().get() - era.shift());
      if (!byServer && (!returned || wasRight)) {
        return;
      }
      eras.set(i, new Era(era.id(), era.offset(), era.skew(), shift));
    }
  }

  private static boolean isAbout(Optional<Long> skew, long value) {
    return skew.filter(known -> Math.abs(known - value) <= TOLERANCE).isPresent();
  }
}
