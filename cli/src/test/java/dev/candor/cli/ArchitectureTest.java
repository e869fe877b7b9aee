package dev.candor.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The rules of architecture.md that hold across all modules. */
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("test") && !location.contains("/jte/"))
          .importPackages("dev.candor");

  @Test
  void noPackagesFormACycle() {
    slices().matching("dev.candor.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void noPackageHasMoreThan25Classes() {
    Map<String, Long> sizes =
        PRODUCT.stream()
            .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
            .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));

    assertThat(sizes)
        .containsKeys("dev.candor.scheduler.jobs", "dev.candor.store.sql", "dev.candor.web.site")
        .allSatisfy((_, size) -> assertThat(size).isLessThanOrEqualTo(25));
  }

  /** The exceptions read, write or show a job's definition, and decide nothing by it. */
  @Test
  void onlyALifecycleKnowsTheKindOfAJob() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.candor.model..", "dev.candor.store.rows")
        .and()
        .haveNameNotMatching(
            ".*\\.(jobs\\.Lifecycle|control\\.OpenJobs|mirror\\.Applications|routes\\.Views)")
        .should()
        .accessTargetWhere(
            describe(
                "it tells the kind",
                (JavaAccess<?> access) ->
                    access
                        .getTarget()
                        .getFullName()
                        .matches(".*\\.(JobOptions\\.(gang|service)|JobSpec\\.application)\\(\\)")))
        .check(PRODUCT);
  }
}
