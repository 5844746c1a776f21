package io.github.opcuamcp.gms;

/**
 * A host's limits for the GMS tools. Where a call gives a limit too, the lower one wins. Set them
 * with {@code ToolSet.Builder.replace} or {@code ToolBinder.replace}.
 *
 * @param maximumElements systems, sensors, jobs, result ids and the like in one reply; 1 to 4,096
 * @param maximumReferences references browsed in one call; 1 to 100,000
 * @param maximumSampleBytes the JSON of any one value; 1 to 1,048,576
 */
public record GmsOptions(int maximumElements, int maximumReferences, int maximumSampleBytes) {
  public static final GmsOptions DEFAULT = new GmsOptions(128, 16_384, 1_048_576);

  public GmsOptions {
    requireWithin("maximumElements", maximumElements, 4_096);
    requireWithin("maximumReferences", maximumReferences, 100_000);
    requireWithin("maximumSampleBytes", maximumSampleBytes, 1_048_576);
  }

  private static void requireWithin(String name, int value, int most) {
    if (value < 1 || value > most) {
      throw new IllegalArgumentException(name + " must be from 1 to " + most + ", not " + value);
    }
  }

  public GmsOptions withMaximumElements(int elements) {
    return new GmsOptions(elements, maximumReferences, maximumSampleBytes);
  }

  public GmsOptions withMaximumReferences(int references) {
    return new GmsOptions(maximumElements, references, maximumSampleBytes);
  }

  public GmsOptions withMaximumSampleBytes(int bytes) {
    return new GmsOptions(maximumElements, maximumReferences, bytes);
  }
}
