export const TIME = Date.parse('2024-03-05T10:00:00Z')
export const STAMP = 'Mar  5 10:00:00 edge'
export const CLIENT = '10.0.0.5'

const WEB = { source: 'proxy-log', destination: 'shop.example', url: 'http://shop.example/cart' }
const CONNECTION = {
  source: 'firewall-log',
  destination: '203.0.113.9',
  destinationPort: 443,
  protocol: 'tcp',
}

export const paloAlto = (type, source, destination, last) =>
  `1,2024/03/05 10:00:00,0001,${type},1,2024/03/05 10:00:00,${source},${destination},,,rule,,,ssl,vsys1,` +
  `trust,untrust,e1,e2,forward,2024/03/05 10:00:00,1,1,50000,443,0,0,0x0,tcp,allow,${last},0`

export const RECORDS = [
  [
    'squid',
    '1709632800.000     12 10.0.0.5 TCP_MISS/200 512 GET http://user:secret@shop.example/cart - HIER_DIRECT/203.0.113.9 text/html',
    { ...WEB, destinationAddress: '203.0.113.9', status: 200, bytes: 512, action: 'allowed' },
  ],
  [
    'squid',
    '10.0.0.5 - - [05/Mar/2024:11:00:00 +0100] "CONNECT shop.example:8443 HTTP/1.1" 403 0 "-" "curl/8" TCP_DENIED:HIER_NONE',
    { destination: 'shop.example', destinationPort: 8443, url: undefined, action: 'blocked' },
  ],
  [
    'cisco-wsa',
    '1709632800.000 9 10.0.0.5 TCP_MISS/403 0 GET http://shop.example/cart "EXAMPLE\\test user" DIRECT/shop.example - BLOCK_WBRS_12-Default <IW_shop,-7.1,-> -',
    { ...WEB, action: 'blocked', user: 'EXAMPLE\\test user' },
  ],
  [
    'zscaler',
    '2024-03-05 10:00:00\treason=Allowed\taction=Allowed\tdepartment=Sales, north\tClientIP=10.0.0.5\turl=shop.example/cart\tvendor=Zscaler\trequestsize=100\tresponsesize=20',
    { ...WEB, bytes: 120 },
  ],
  [
    'zscaler',
    '{"sourcetype":"zscalernss-web","event":{"time":"2024-03-05 10:00:00","cip":"10.0.0.5","eurl":"shop.example/cart","action":"Blocked","login":"None"}}',
    { ...WEB, action: 'blocked', user: undefined },
  ],
  [
    'fortigate',
    'date=2024-03-05 time=02:00:00 eventtime=1709632800000000000 logid="0000000013" type="traffic" srcip=10.0.0.5 dstip=203.0.113.9 dstport=443 proto=6 action="client-rst" msg="a dstip=192.0.2.1"',
    { ...CONNECTION, action: 'allowed' },
  ],
  [
    'fortigate',
    'date=2024-03-05 time=15:30:00 tz="+0530" logid="0316013056" type="utm" srcip=10.0.0.5 dstip=203.0.113.9 hostname="shop.example" url="/cart" action="blocked"',
    { ...WEB, source: 'firewall-log', action: 'blocked' },
  ],
  ['paloalto', paloAlto('TRAFFIC,end', CLIENT, '203.0.113.9', 700), { ...CONNECTION, bytes: 700 }],
  [
    'paloalto',
    paloAlto('THREAT,url', CLIENT, '203.0.113.9', '"shop.example/a,b"'),
    { destination: 'shop.example', url: 'http://shop.example/a,b' },
  ],
  [
    'cisco-asa',
    `${STAMP} %ASA-6-302013: Built outbound TCP connection 7 for outside:203.0.113.9/443 (203.0.113.9/443) to inside:10.0.0.5/50000 (192.0.2.1/50000)`,
    { ...CONNECTION, action: 'allowed' },
  ],
  [
    'cisco-asa',
    `${STAMP} %ASA-4-106023: Deny tcp src inside:10.0.0.5/50000 dst outside:2001:db8::9/443 by access-group "in"`,
    { ...CONNECTION, destination: '2001:db8::9', action: 'blocked' },
  ],
  [
    'cisco-asa',
    `${STAMP} %ASA-6-106100: access-list in denied tcp inside/10.0.0.5(50000) -> outside/203.0.113.9(443) hit-cnt 1`,
    { ...CONNECTION, action: 'blocked' },
  ],
  [
    'filterlog',
    `${STAMP} filterlog[9]: 5,,,1000,igb0,match,block,in,4,0x0,,64,1,0,DF,6,tcp,60,10.0.0.5,203.0.113.9,50000,443,0,S,1,,8192,,mss`,
    { ...CONNECTION, action: 'blocked' },
  ],
  [
    'filterlog',
    `${STAMP} filterlog[9]: 5,,,1000,igb0,match,pass,in,6,0x00,0x0,64,udp,17,40,fd00::5,2001:db8::9,50000,123,40`,
    { client: 'fd00::5', destination: '2001:db8::9', destinationPort: 123, protocol: 'udp' },
  ],
  [
    'iptables',
    `${STAMP} kernel: [1.5] [UFW BLOCK] IN=lan OUT=wan SRC=10.0.0.5 DST=203.0.113.9 LEN=60 TTL=63 DF PROTO=TCP SPT=50000 DPT=443 SYN URGP=0`,
    { ...CONNECTION, action: 'blocked' },
  ],
  [
    'cef',
    'CEF:0|Vendor|Fire\\|wall|1|100|Connection|3|rt=1709632800000 src=10.0.0.5 dst=203.0.113.9 dpt=443 proto=TCP act=deny msg=two words',
    { ...CONNECTION, action: 'blocked' },
  ],
  [
    'cef',
    'CEF:0|Vendor|Proxy|1|100|Request|3|rt=Mar 05 2024 10:00:00 src=10.0.0.5 request=http://shop.example/cart?a\\=1',
    { ...WEB, url: 'http://shop.example/cart?a=1' },
  ],
]
