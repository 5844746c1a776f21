package io.github.opcuamcp.history.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ubyte;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.uint;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ulong;
import static org.eclipse.milo.opcua.stack.core.types.builtin.unsigned.Unsigned.ushort;

import io.github.opcuamcp.core.signal.Ticks;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.milo.opcua.stack.core.StatusCodes;
import org.eclipse.milo.opcua.stack.core.encoding.DefaultEncodingContext;
import org.eclipse.milo.opcua.stack.core.types.builtin.ByteString;
import org.eclipse.milo.opcua.stack.core.types.builtin.DataValue;
import org.eclipse.milo.opcua.stack.core.types.builtin.DateTime;
import org.eclipse.milo.opcua.stack.core.types.builtin.ExtensionObject;
import org.eclipse.milo.opcua.stack.core.types.builtin.StatusCode;
import org.eclipse.milo.opcua.stack.core.types.builtin.Variant;
import org.eclipse.milo.opcua.stack.core.types.structured.HistoryData;
import org.junit.jupiter.api.Test;

/** Milo's decoder is the reference. */
class PackedSamplesTest {
  private final Random random = new Random(11);

  private DataValue sample() {
    long bits = random.nextLong();
    List<Object> values =
        Arrays.asList(
            null,
            bits < 0,
            (byte) bits,
            ubyte((byte) bits),
            (short) bits,
            ushort((short) bits),
            (int) bits,
            uint((int) bits),
            bits,
            ulong(bits),
            Float.intBitsToFloat((int) bits),
            Double.longBitsToDouble(bits));
    long[] statuses = {
      0,
      0,
      StatusCodes.Uncertain_LastUsableValue,
      StatusCodes.Bad_SensorFailure | 0x401,
      StatusCodes.Bad_BoundNotFound
    };
    return new DataValue(
        new Variant(values.get(random.nextInt(values.size()))),
        new StatusCode(statuses[random.nextInt(statuses.length)]),
        random.nextBoolean() ? null : new DateTime(random.nextLong()),
        random.nextBoolean() ? null : ushort(random.nextInt(10_000)),
        random.nextBoolean() ? null : new DateTime(random.nextLong()),
        random.nextBoolean() ? null : ushort(random.nextInt(10_000)));
  }

  private static ExtensionObject encoded(DataValue... samples) {
    return ExtensionObject.encode(DefaultEncodingContext.INSTANCE, new HistoryData(samples));
  }

  private static byte[] bytes(ExtensionObject page) {
    return ((ByteString) page.getBody()).bytesOrEmpty();
  }

  private static ExtensionObject received(byte[] bytes) {
    return ExtensionObject.of(ByteString.of(bytes), encoded().getEncodingOrTypeId());
  }

  private static void assertAsMilo(PackedSamples packed, ExtensionObject page) {
    List<DataValue> expected =
        Stream.of(((HistoryData) page.decode(DefaultEncodingContext.INSTANCE)).getDataValues())
            .filter(sample -> !ServerSamples.isPlaceholder(sample.statusCode().value()))
            .toList();
    assertThat(packed).isEqualTo(expected);
    assertThat(IntStream.range(0, packed.size()).mapToObj(packed::time).toList())
        .isEqualTo(expected.stream().map(Ticks::of).toList());
  }

  @Test
  void everyTypeAndFieldComesOutTheSame() {
    ExtensionObject page =
        received(
            bytes(encoded(Stream.generate(this::sample).limit(5000).toArray(DataValue[]::new))));
    assertAsMilo(PackedSamples.of(page).orElseThrow(), page);
  }

  @Test
  void aDamagedPageIsDeclinedOrComesOutTheSame() {
    int taken = 0;
    for (int round = 0; round < 5000; round++) {
      byte[] bytes = bytes(encoded(sample(), sample(), sample()));
      assertThat(PackedSamples.of(received(Arrays.copyOf(bytes, random.nextInt(bytes.length)))))
          .isEmpty();
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      ExtensionObject page = received(bytes);
      if (PackedSamples.of(page).isPresent()) {
        assertAsMilo(PackedSamples.of(page).orElseThrow(), page);
        taken++;
      }
    }
    assertThat(taken).isBetween(1000, 4900);
  }

  @Test
  void textsAndArraysAreLeftToMilo() {
    assertThat(PackedSamples.of(encoded(sample(), new DataValue(new Variant("Jam"))))).isEmpty();
    assertThat(PackedSamples.of(encoded(new DataValue(new Variant(new Double[] {1.0}))))).isEmpty();
  }
}
