<!-- The pom names this for the tests' own JVM. As logback-test.xml, it would reach the commands that they start too. -->
<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <filter class="dev.candor.cli.ExpectedWarning$Gate"/>
    <encoder>
      <pattern>%level %logger %msg%n</pattern>
    </encoder>
  </appender>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
