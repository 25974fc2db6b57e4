import { expect, test } from 'vitest'
import { detected, lines } from './detected.ts'

const project = (...rest) => lines('[project]', 'name = "shop"', ...rest)
const tests = { 'tests/test_cart.py': '' }

test.for([
  ['uv.lock', 'uv', 'uv sync'],
  ['poetry.lock', 'poetry', 'poetry install'],
  ['pdm.lock', 'pdm', 'pdm install'],
  ['Pipfile', 'pipenv', 'pipenv install --dev'],
])('%s means %s', async ([file, manager, setup]) => {
  const found = await detected({
    'pyproject.toml': project('[dependency-groups]', 'dev = ["pytest", "ruff"]'),
    [file]: '',
    ...tests,
  })
  expect(found).toMatchObject({
    manager,
    setup,
    exec: `${manager} run`,
    test: `${manager} run pytest`,
    lint: `${manager} run ruff check .`,
    dev: null,
  })
})

test('uv is told which extra holds pytest', async () => {
  const found = await detected({
    'pyproject.toml': project('[project.optional-dependencies]', 'test = ["pytest>=8"]'),
    'uv.lock': '',
    ...tests,
  })
  expect(found).toMatchObject({ setup: 'uv sync --extra test', test: 'uv run --extra test pytest' })
})

test('Hatch manages a project only if it has environments', async () => {
  const built = project('[build-system]', 'build-backend = "hatchling.build"')
  expect(await detected({ 'pyproject.toml': built, ...tests })).toMatchObject({
    manager: 'pip',
    setup: 'python3 -m pip install -e .',
  })
  const managed = await detected({ 'pyproject.toml': `${built}[tool.hatch.envs.default]\n`, ...tests })
  expect(managed).toMatchObject({ manager: 'hatch', test: 'hatch test', build: 'hatch build' })
})

test("a manager's own scripts come first", async () => {
  const found = await detected({
    'pyproject.toml': project('[tool.pdm.scripts]', 'test = { cmd = "pytest -x" }'),
    ...tests,
  })
  expect(found.test).toBe('pdm run test')
})

test("pip installs the development requirements, not the host's", async () => {
  const found = await detected({
    'requirements.txt': '-r requirements/production.txt',
    'requirements/production.txt': 'gunicorn',
    'requirements/dev.txt': 'pytest',
  })
  expect(found).toMatchObject({ setup: 'python3 -m pip install -r requirements/dev.txt', test: null })
})

test('tests written for unittest do not need pytest', async () => {
  const found = await detected({ 'setup.py': '', 'tests/test_cart.py': 'class Cart(unittest.TestCase): pass' })
  expect(found.test).toBe('python3 -m unittest discover -s tests')
})

test('Django serves and tests through manage.py, unless pytest-django is there', async () => {
  const site = { 'manage.py': '', 'cart/tests.py': '' }
  const found = await detected({ ...site, 'requirements.txt': 'Django==5.0' })
  expect(found).toMatchObject({ dev: 'python3 manage.py runserver', port: 8000, test: 'python3 manage.py test' })
  expect((await detected({ 'manage.py': '', ...tests, 'requirements.txt': 'django\npytest_django' })).test).toBe(
    'python3 -m pytest',
  )
})

test("FastAPI's application object is found by name", async () => {
  const found = await detected({ 'requirements.txt': 'fastapi[standard]', 'src/shop/main.py': 'api = FastAPI()' })
  expect(found).toMatchObject({ dev: 'python3 -m uvicorn shop.main:api --app-dir src --reload', port: 8000 })
})

test('Flask finds a factory, and its port in .flaskenv', async () => {
  const factory = await detected({ 'requirements.txt': 'Flask', 'shop/__init__.py': 'def create_app(): pass' })
  expect(factory).toMatchObject({ dev: 'python3 -m flask --app shop run --debug', port: 5000 })
  expect((await detected({ 'requirements.txt': 'Flask', '.flaskenv': 'FLASK_RUN_PORT=5050' })).port).toBe(5050)
})

test('a library that only tests against a web framework has no server', async () => {
  const found = await detected({
    'pyproject.toml': project('[dependency-groups]', 'dev = ["fastapi"]'),
    'app.py': 'app = FastAPI()',
  })
  expect(found).toMatchObject({ dev: null, port: null })
})

test("pip's evidence is the requirements file", async () => {
  const { evidence } = await detected({ 'manage.py': '', 'requirements.txt': 'django' })
  expect(evidence['commands.setup']).toBe('requirements.txt')
})
