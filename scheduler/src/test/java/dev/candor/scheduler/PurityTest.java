package dev.candor.scheduler;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/**
 * What lets the server, the simulator and a test all drive the same code and get the same answer.
 */
class PurityTest {
  private static final JavaClasses SCHEDULER =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.candor.scheduler");

  @Test
  void noThreadsRandomnessInputOutputOrLogging() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.io..",
            "java.nio..",
            "java.net..",
            "java.sql..",
            "java.security..",
            "java.util.concurrent..",
            "java.util.logging..",
            "java.util.random..",
            "org.slf4j..")
        .orShould()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.(lang\\.(System|Thread.*|Runtime|Process.*)|util\\.(.*Random|Timer|Date|UUID)|time\\.(Clock|InstantSource))")
        .check(SCHEDULER);
  }

  @Test
  void noClockNoParallelismAndNoSetWhoseOrderChangesFromRunToRun() {
    noClasses()
        .should()
        .callMethodWhere(
            describe(
                "it is not repeatable",
                (JavaMethodCall call) ->
                    call.getTarget()
                        .getFullName()
                        .matches(
                            "java\\.time\\.\\w+\\.now\\(.*|.*Math\\.random\\(.*|.*\\.parallel(Stream)?\\(.*|java\\.util\\.(Set|Map)\\.copyOf.*")))
        .check(SCHEDULER);
  }

  @Test
  void noLocksAndNoSharedState() {
    noMethods().should().haveModifier(JavaModifier.SYNCHRONIZED).check(SCHEDULER);
    noFields().should().haveModifier(JavaModifier.VOLATILE).check(SCHEDULER);
    noFields().that().areStatic().should().notBeFinal().check(SCHEDULER);
  }

  @Test
  void stateIsPrivate() {
    fields().that().areNotFinal().should().bePrivate().check(SCHEDULER);
  }
}
