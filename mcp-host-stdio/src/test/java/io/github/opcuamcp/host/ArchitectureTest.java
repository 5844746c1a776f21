package io.github.opcuamcp.host;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import io.github.opcuamcp.core.internal.Internal;
import io.github.opcuamcp.core.tool.AnyTool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  static final String BASE = "io.github.opcuamcp.";
  static final Set<String> SESSION_LAYER =
      Set.of("core.session", "core.types", "core.value", "core.internal.ua.pki");
  static final List<String> PACKS = List.of("gms", "history", "schema", "tia", "recorder");
  static final String[] LIBRARIES = packages(Stream.concat(Stream.of("core"), PACKS.stream()));
  static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("testkit"))
          .importPackages("io.github.opcuamcp");

  private static String[] packages(Stream<String> modules) {
    return modules.map(module -> BASE + module + "..").toArray(String[]::new);
  }

  @Test
  void coreKnowsNoPackAndAPackNoOther() {
    for (String module : Stream.concat(Stream.of("core"), PACKS.stream()).toList()) {
      String[] others =
          packages(
              Stream.concat(PACKS.stream(), Stream.of("host", "http", "demo"))
                  .filter(other -> !other.equals(module)));
      noClasses()
          .that()
          .resideInAPackage(BASE + module + "..")
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(others)
          .check(CLASSES);
    }
  }

  @Test
  void theAnalysisOfProgramsNeedsNothingOfTheBridge() {
    noClasses()
        .that()
        .resideInAPackage(BASE + "tia.internal.plc..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(BASE + "tia.internal.bridge..")
        .check(CLASSES);
  }

  @Test
  void theCallFrameworkKnowsNoOpcUa() {
    noClasses()
        .that()
        .resideInAPackage(BASE + "core.internal.call..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.eclipse.milo..")
        .check(CLASSES);
  }

  @Test
  void nothingIsKeptForOldProgramsAlone() {
    noClasses().should().beAnnotatedWith(Deprecated.class).check(CLASSES);
    ArchRuleDefinition.noMembers().should().beAnnotatedWith(Deprecated.class).check(CLASSES);
  }

  @Test
  void librariesBringNoServerNoLoggingBackEndAndNoJsonBinding() {
    noClasses()
        .that()
        .resideInAnyPackage(LIBRARIES)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.eclipse.milo.opcua.sdk.server..",
            "org.slf4j.simple..",
            "io.modelcontextprotocol.json.jackson2..",
            "com.networknt..",
            "tools.jackson..")
        .check(CLASSES);
  }

  @Test
  void onlyTheAdaptersKnowTheMcpSdk() {
    noClasses()
        .that()
        .resideInAnyPackage(LIBRARIES)
        .and()
        .resideOutsideOfPackage(BASE + "core.mcp")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.modelcontextprotocol..")
        .check(CLASSES);
  }

  @Test
  void librariesHoldNoStaticStateAndDoNotPrint() {
    fields()
        .that()
        .areStatic()
        .and()
        .areDeclaredInClassesThat()
        .resideInAnyPackage(LIBRARIES)
        .should()
        .beFinal()
        .check(CLASSES);
    noClasses()
        .that()
        .resideInAnyPackage(LIBRARIES)
        .should()
        .accessField(System.class, "out")
        .orShould()
        .accessField(System.class, "err")
        .check(CLASSES);
  }

  @Test
  void theDemoStandsAloneAndTheHostDefinesNoTool() {
    noClasses()
        .that()
        .resideInAPackage(BASE + "demo..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(LIBRARIES)
        .orShould()
        .dependOnClassesThat()
        .resideInAPackage(BASE + "host..")
        .check(CLASSES);
    noClasses()
        .that()
        .resideInAPackage(BASE + "host..")
        .should()
        .beAssignableTo(AnyTool.class)
        .check(CLASSES);
  }

  @Test
  void packagesHaveNoCyclesBeyondTheSessionLayer() {
    SlicesRuleDefinition.slices()
        .assignedFrom(
            new SliceAssignment() {
              @Override
              public SliceIdentifier getIdentifierOf(JavaClass type) {
                // The bridge's settings are promised, and so cannot lie in its package.
                String name =
                    type.getName().startsWith(BASE + "tia.TiaSettings")
                        ? BASE + "tia.internal.bridge"
                        : type.getPackageName();
                return !name.startsWith(BASE)
                    ? SliceIdentifier.ignore()
                    : SliceIdentifier.of(
                        SESSION_LAYER.contains(name.substring(BASE.length()))
                            ? "session layer"
                            : name);
              }

              @Override
              public String getDescription() {
                return "packages";
              }
            })
        .should()
        .beFreeOfCycles()
        .check(CLASSES);
  }

  @Test
  void coresToolsLieInOnePlaceThatOnlyItsRootImports() {
    String tools = BASE + "core.internal.tools..";
    ArchRuleDefinition.classes()
        .that()
        .resideInAPackage(BASE + "core..")
        .and()
        .areAssignableTo(AnyTool.class)
        .and()
        .areNotInterfaces()
        .should()
        .resideInAPackage(tools)
        .check(CLASSES);
    noClasses()
        .that()
        .resideOutsideOfPackages(tools, BASE + "core")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(tools)
        .check(CLASSES);
  }

  @Test
  void theHostNamesNoPack() {
    noClasses()
        .that()
        .resideInAnyPackage(BASE + "host..", BASE + "http..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(Stream.concat(PACKS.stream(), Stream.of("demo.tia"))))
        .check(CLASSES);
  }

  private static boolean isPromised(JavaClass type) {
    return (type.getModifiers().contains(JavaModifier.PUBLIC)
            || type.getModifiers().contains(JavaModifier.PROTECTED))
        && !type.getPackageName().matches(".*\\.internal(\\..*)?")
        && !type.isAnnotatedWith(Internal.class)
        && type.getEnclosingClass().map(ArchitectureTest::isPromised).orElse(true);
  }

  @Test
  void thePromisedTypesAreThoseOnTheList() throws IOException {
    Path list = Path.of(System.getProperty("project.root"), "docs/promised-types.txt");
    List<String> promised =
        CLASSES.stream()
            .filter(ArchitectureTest::isPromised)
            .map(type -> type.getName().substring(BASE.length()))
            .sorted()
            .toList();
    assertThat(promised)
        .as("A public type is for ever. Make it internal, or add it to %s", list)
        .containsExactlyInAnyOrderElementsOf(Files.readAllLines(list));
  }
}
