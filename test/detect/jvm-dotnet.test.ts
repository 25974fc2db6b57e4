import { expect, test } from 'vitest'
import { detected, lines } from './detected.ts'

const javaTest = { 'src/test/java/CartTest.java': '' }
const bootPom =
  '<project><build><plugins><plugin><artifactId>spring-boot-maven-plugin</artifactId></plugin></plugins></build></project>'

test('a Maven library has no server', async () => {
  expect(await detected({ 'pom.xml': '<project/>', ...javaTest })).toMatchObject({
    manager: 'maven',
    build: 'mvn package -DskipTests',
    test: 'mvn test',
    dev: null,
  })
})

test("Spring Boot runs through the wrapper, on the active profile's port", async () => {
  const found = await detected({
    'pom.xml': bootPom,
    mvnw: '',
    'src/main/resources/application.properties': lines('server.port=8081', 'spring.profiles.active=dev'),
    'src/main/resources/application-dev.yml': lines('name: @project.name@', 'server:', '  port: 8082'),
  })
  expect(found).toMatchObject({ dev: './mvnw spring-boot:run', port: 8082, test: null, warnings: [] })
})

test('of Maven modules, the application is run alone', async () => {
  const found = await detected({
    'pom.xml': '<project><modules><module>core</module><module>site</module></modules></project>',
    'core/pom.xml': '<project/>',
    'site/pom.xml': bootPom,
  })
  expect(found).toMatchObject({ setup: 'mvn install -DskipTests', dev: 'mvn -pl site spring-boot:run', port: 8080 })
})

test('Gradle runs the project that applies the plugin', async () => {
  const found = await detected({
    gradlew: '',
    'build.gradle.kts': 'plugins {\n id("org.springframework.boot") apply false\n}',
    'site/build.gradle.kts': 'plugins {\n id("org.springframework.boot")\n}',
    ...javaTest,
  })
  expect(found).toMatchObject({
    manager: 'gradle',
    dev: './gradlew :site:bootRun',
    build: './gradlew assemble',
    test: './gradlew test',
  })
})

test('Kotlin Multiplatform has no `test` task', async () => {
  expect((await detected({ 'build.gradle.kts': '', 'src/commonTest/kotlin/Cart.kt': '' })).test).toBe('gradle check')
})

test('a .NET solution serves its web project on the HTTP port of its launch profile', async () => {
  const profiles = {
    iis: { commandName: 'IISExpress' },
    own: { commandName: 'Project', applicationUrl: 'https://localhost:7001;http://localhost:5101' },
  }
  const found = await detected({
    'Shop.sln': '',
    'src/Shop/Shop.csproj': '<Project Sdk="Microsoft.NET.Sdk.Web" />',
    'src/Shop/Properties/launchSettings.json': JSON.stringify({ profiles }),
    'tests/Shop.Tests/Shop.Tests.csproj': '<Project />',
  })
  expect(found).toMatchObject({
    manager: 'dotnet',
    build: 'dotnet build',
    test: 'dotnet test',
    dev: 'dotnet run --project src/Shop/Shop.csproj',
    port: 5101,
  })
})

test('`dotnet` is given its target where the folder holds several', async () => {
  const found = await detected({ 'Shop.sln': '', 'Shop.csproj': '<Project />' })
  expect(found).toMatchObject({ build: 'dotnet build Shop.sln', test: null, dev: null })
})
