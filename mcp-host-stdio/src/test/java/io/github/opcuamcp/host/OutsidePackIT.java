package io.github.opcuamcp.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import io.github.opcuamcp.core.Pack;
import io.github.opcuamcp.core.PackContext;
import io.github.opcuamcp.core.PackFactory;
import io.github.opcuamcp.core.ToolBinder;
import io.github.opcuamcp.core.tool.Default;
import io.github.opcuamcp.core.tool.Tool;
import io.github.opcuamcp.core.tool.ToolCall;
import io.github.opcuamcp.core.tool.ToolSpec;
import io.github.opcuamcp.testkit.HostProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Packs in jars of their own, in the stock host. The example under docs has a whole project. */
class OutsidePackIT {
  public record Section(@Default("Hello") String greeting, @Default("false") boolean sick) {}

  public record Greeting(String text) {}

  public static class Greeter
      implements PackFactory<Section>, Tool<PackFactory.NoSettings, Greeting> {
    private Section section;

    @Override
    public String profile() {
      return "greeter";
    }

    @Override
    public Class<Section> settings() {
      return Section.class;
    }

    @Override
    public Pack create(Section settings, PackContext context) {
      if (settings.greeting().isBlank()) {
        throw new IllegalArgumentException("greeting must have a word");
      }
      section = settings;
      return binder -> ToolBinder.in(binder, "greeter").tool(this);
    }

    @Override
    public void doctor(Section settings, PackContext context, Checkup checkup) {
      if (settings.sick()) {
        checkup.fail("voice", "It is gone.");
      }
    }

    @Override
    public ToolSpec spec() {
      return ToolSpec.readOnly("greet", "Greet", "Greets.");
    }

    @Override
    public Greeting call(NoSettings arguments, ToolCall call) {
      return new Greeting(section.greeting());
    }
  }

  public static class Twin extends Greeter {
    @Override
    public String profile() {
      return "gms";
    }
  }

  @TempDir Path folder;

  private String jar(String name, String factory) throws IOException {
    Path jar = folder.resolve(name);
    try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (Class<?> type : getClass().getNestMembers()) {
        String file = type.getName().replace('.', '/') + ".class";
        out.putNextEntry(new ZipEntry(file));
        out.write(Resources.toByteArray(Resources.getResource(file)));
      }
      out.putNextEntry(new ZipEntry("META-INF/services/" + PackFactory.class.getName()));
      out.write(factory.getBytes(UTF_8));
    }
    return jar.toString();
  }

  private HostProcess.Exit run(String section, String... command) throws IOException {
    jar("my pack.jar", Greeter.class.getName());
    Path config =
        Files.writeString(folder.resolve("c.yaml"), "stateDir: .\npacks: my pack.jar\n" + section);
    return HostProcess.run(
        Stream.concat(Stream.of(command), Stream.of("--config", config.toString()))
            .toArray(String[]::new));
  }

  @Test
  void aPackRunsWithItsOwnSettingsAndChecks() throws IOException {
    assertThat(run("greeter: {greeting: 007}", "call", "greet").out())
        .isEqualTo("{\"text\":\"007\"}");
    HostProcess.Exit doctor = run("greeter: {sick: True}", "doctor");
    assertThat(doctor.code()).isOne();
    assertThat(doctor.out()).containsPattern("greeter\n  FAIL voice +It is gone");
    assertThat(run("greeter:\n  greetin: x", "tools").err()).contains("line 4", "greeting");
    assertThat(run("greeter:\n  greeting: ' '", "tools").err())
        .contains("line 4", "must have a word");
  }

  @Test
  void aJarThatCannotServeStopsStartUpWithTheFileAndTheCause() throws IOException {
    Map.of(
            folder.resolve("none.jar").toString(), "does not exist",
            Files.writeString(folder.resolve("text.jar"), "text").toString(), "is no jar",
            jar("empty.jar", ""), "has no factory",
            jar("lost.jar", "com.example.Lost"), "com.example.Lost",
            jar("twin.jar", Twin.class.getName()), "repeats the profile gms")
        .forEach(
            (jar, cause) -> {
              HostProcess.Exit exit =
                  HostProcess.run("tools", "--pack", jar, "--state-dir", folder.toString());
              assertThat(exit.code()).isEqualTo(2);
              assertThat(exit.err()).contains(jar, cause);
            });
  }

  @Test
  void anUnselectedPackLoadsOnlyItsFactory() throws IOException {
    Path log = folder.resolve("classes.log");
    List<String> command =
        new ArrayList<>(
            HostProcess.jar("tools", "--profile", "core", "--state-dir", folder.toString()));
    command.add(1, "-Xlog:class+load:file=" + log);
    assertThat(HostProcess.run(command, "").out()).contains("ReadValue");
    assertThat(Files.readAllLines(log))
        .filteredOn(line -> line.matches(".*] io.github.opcuamcp.(?!core|host).*"))
        .isNotEmpty()
        .allMatch(line -> line.matches(".*\\.factory\\.\\w+Factory[ $].*"));
  }
}
