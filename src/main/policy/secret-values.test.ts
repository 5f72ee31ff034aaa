// Every credential here is made up.
import { hash } from 'node:crypto'
import { expect, test } from 'vitest'
import { MASK, maskCredentials } from './git-credentials'
import { credentialsInSecretFile } from './secret-values'

const masked = (file: string, text: string): string => maskCredentials(text, credentialsInSecretFile(file))

test.each([
  'STORAGE_KEY=shopfront.cart.items',
  'VITE_AUTH_TOKEN_KEY=shopfront_access_token',
  'SESSION_KEY=connect.sid',
  'REDIS_KEY=jobs:pending',
  'JWT_ISSUER=ShopfrontIdentityServerProduction',
  'AUTH_USER_MODEL=accounts.CustomUserAccountModel',
  'AUTH_COOKIE=__Secure-next-auth.session-token',
  'AUTH_SCOPES=openid,profile,email,offline_access',
  'AUTH_ADMIN_EMAIL=administrator@shopfront.example.com',
  'PASSWORD_RESET_ROUTE=/reset-password-confirmation',
  'JWT_PRIVATE_KEY=config/jwt/private.pem',
  'TLS_KEY=C:\\certs\\localhost.key',
  'MODEL_CLASS=Wav2Vec2ForSequenceClassification',
  'DB_HOST=shopfrontproductiondb01-eu-west',
  'CONTRACT=0x5d3A7b91C04e62f8D1a9B37c50E84f26a1D9c703',
  'OPENAI_API_KEY=your-api-key-here',
  'DB_DATABASE=shopfront_development\nDB_PASSWORD=shopfront_development',
])('source code keeps the value of %j', (file) => {
  const source = `const value = '${file.split('=').at(-1)}'`
  expect(masked(file, source)).toBe(source)
})

test.each([
  'DB_PASSWORD=correct.horse.battery',
  'DB_PASSWORD_STAGING=SummerHolidaysAbroad2024',
  'SERVICE_KEY=correct-horse-battery-staple',
  'SESSION_SECRET=CorrectHorseBatteryStaple',
  'WALLET_KEY=0x5d3A7b91C04e62f8D1a9B37c50E84f26a1D9c703',
])('a secret that reads like a name is masked: %s', (file) => {
  expect(masked(file, `got ${file.split('=')[1]}`)).toBe(`got ${MASK}`)
})

test('words that may be a key are masked beside their name', () => {
  expect(masked('SESSION_KEY=keyboard.cat', 'SESSION_KEY=keyboard.cat')).toBe(`SESSION_KEY=${MASK}`)
})

test('a generated key is not taken for words', () => {
  for (let seed = 0; seed < 1000; seed++) {
    const hex = hash('sha256', String(seed))
    const keys = [hex, BigInt(`0x${hex}`).toString(36), hash('sha256', hex, 'base64'), hash('sha256', hex, 'base64url')]
    for (const key of keys.map((key) => key.slice(0, 32)))
      expect(masked(`STORAGE_KEY=${key}`, `got ${key}`)).toBe(`got ${MASK}`)
  }
})

test.each([
  ['shopfront-production-9f8A7s6D5f4G3h2J', 'shopfront-production'],
  ['9f8A7s6D5f4G3h2J-shopfront-production', 'shopfront-production'],
  ['django-insecure-k3x9!a7@zq0w$e8r^t5y', 'django-insecure-other'],
  ['k3x9a7zq0we8rt5y0000000000000000', '00000000000000000000'],
  ['eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJodXNoIn0.k3x9a7zq0we8rt5yU1io2p', 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJ0ZXN0In0.test'],
])('%s is masked when it is cut, and not in what only starts or ends like it', (secret, other) => {
  expect(masked(`SECRET=${secret}`, `${secret.slice(0, -2)} ${secret.slice(2)} ${other}`)).toBe(
    `${MASK} ${MASK} ${other}`,
  )
})
