package io.github.opcuamcp.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordingFile;

/**
 * Runs a group again under the flight recorder, and prints where each of its JVMs spends its time.
 */
final class Profile {
  private static final int FEWEST_SAMPLES = 100;
  private static final int ROWS = 10;

  private Profile() {}

  /** The arguments are groups. */
  public static void main(String[] groups) throws IOException {
    for (String group : groups) {
      Path folder = Processes.scratch();
      var run =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Dprofile=false",
                  "-Dproject.root=" + Processes.root(),
                  "-Dshared.dir=" + System.getProperty("shared.dir"),
                  "-Dlab.dir=" + System.getProperty("lab.dir"),
                  "-cp",
                  System.getProperty("java.class.path"),
                  Bench.class.getName(),
                  group)
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("log").toFile());
      // Read after the command line, where the launcher's -Xlog would undo it.
      run.environment()
          .put(
              "_JAVA_OPTIONS",
              "-Xlog:jfr+startup=off \"-XX:StartFlightRecording:settings=profile,filename="
                  + folder
                  + "\"");
      run.start().onExit().join();
      System.out.println("\nProfile of " + group + ", from " + folder);
      try (Stream<Path> files = Files.list(folder)) {
        for (Path file : files.filter(each -> each.toString().endsWith(".jfr")).sorted().toList()) {
          // A process that was killed has written nothing.
          if (Files.size(file) > 0) {
            print(file);
          }
        }
      }
    }
  }

  private static void print(Path file) throws IOException {
    Multiset<String> samples = HashMultiset.create();
    String program = "";
    try (var recording = new RecordingFile(file)) {
      while (recording.hasMoreEvents()) {
        RecordedEvent event = recording.readEvent();
        if (event.getEventType().getName().equals("jdk.JVMInformation")) {
          program =
              event.getString("javaArguments").replaceFirst("^\\S*/", "").replaceFirst(" .*", "");
        } else if (event.getEventType().getName().equals("jdk.ExecutionSample")
            && event.getStackTrace() != null) {
          samples.add(place(event.getStackTrace().getFrames()));
        }
      }
    }
    if (samples.size() >= FEWEST_SAMPLES) {
      System.out.println(
          Multisets.copyHighestCountFirst(samples).entrySet().stream()
              .limit(ROWS)
              .map(entry -> 100 * entry.getCount() / samples.size() + " % " + entry.getElement())
              .collect(joining(", ", "- " + program + ", " + samples.size() + " samples: ", "")));
    }
  }

  /** The innermost class of ours, or the library that works without one. */
  private static String place(List<RecordedFrame> frames) {
    return frames.stream()
        .map(frame -> frame.getMethod().getType().getName())
        .filter(
            name ->
                name.matches(
                    "(io\\.github\\.opcuamcp|org\\.eclipse|io\\.netty|org\\.sqlite|org\\.postgresql|io\\.modelcontextprotocol).*"))
        .findFirst()
        .map(
            name ->
                name.startsWith("io.github")
                    ? name.replaceAll(".*\\.|\\$.*", "")
                    : name.replaceFirst("^\\w+\\.(eclipse\\.)?(\\w+).*", "$2"))
        .orElse("JDK");
  }
}
