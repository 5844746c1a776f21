package io.github.opcuamcp.gms.internal;

/** What the host's {@code GmsOptions} say. */
public record HostLimits(int maximumElements, int maximumReferences, int maximumSampleBytes) {}
