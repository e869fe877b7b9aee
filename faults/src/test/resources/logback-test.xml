<configuration>
  <!-- A run's trace says what happened, in virtual time. -->
  <root level="OFF"/>
</configuration>
