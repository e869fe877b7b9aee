<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.candor</groupId>
    <artifactId>candor</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>candor-faults</artifactId>
  <description>Only tests: servers, store and agents under faults, on a virtual clock and network.</description>

  <dependencies>
    <dependency>
      <groupId>dev.candor</groupId>
      <artifactId>candor-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.candor</groupId>
      <artifactId>candor-agent</artifactId>
      <scope>test</scope>
    </dependency>
        <dependency>
      <groupId>dev.candor</groupId>
      <artifactId>candor-slurm</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Thousands of seeds repay the optimizing compiler, which short tests do without. -->
    <profile>
      <id>many-seeds</id>
      <activation>
        <property>
          <name>seeds</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <argLine>--enable-native-access=ALL-UNNAMED -XX:+UseSerialGC</argLine>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
      <!-- For the script "fuzz". -->
    <profile>
      <id>fuzz</id>
      <dependencies>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>0.30.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>test-compile</phase>
                <goals>
                  <goal>build-classpath</goal>
                </goals>
                <configuration>
                  <outputFile>${project.build.directory}/fuzz/classpath</outputFile>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
