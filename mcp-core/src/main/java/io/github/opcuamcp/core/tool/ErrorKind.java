package io.github.opcuamcp.core.tool;

/** The values of an error's {@code kind} that all packs share. A pack may add its own. */
public final class ErrorKind {
  public static final String INVALID_ARGUMENT = "invalid_argument";
  public static final String DENIED = "denied";
  public static final String LIMIT_EXCEEDED = "limit_exceeded";
  public static final String TIMEOUT = "timeout";
  public static final String CANCELLED = "cancelled";
  public static final String ENDPOINT_OFFLINE = "endpoint_offline";
  public static final String UNTRUSTED_CERTIFICATE = "untrusted_certificate";
  public static final String CAPABILITY_NOT_SUPPORTED = "capability_not_supported";
  public static final String SERVICE = "service";
  public static final String RESULT_DOMAIN = "result_domain";
  public static final String APPROVAL_REQUIRED = "approval_required";
  public static final String OUTCOME_UNKNOWN = "outcome_unknown";
  public static final String BUSY = "busy";
  public static final String IO = "io";
  public static final String INTERNAL = "internal";

  /** The detail of an {@code endpoint_offline} error for which a read is tried once more. */
  public static final String CONNECTION_LOST = "connectionLost";

  private ErrorKind() {}
}
